import { useSyncExternalStore } from "react";
import { useNavigate } from "react-router";
import type { Study } from "../../engine/api/shared.ts";
import { createStore } from "../app/store.ts";

const STORAGE_KEY = "draft-version-1";

/** The study in the form. It has a study's shape, but its values may be invalid until the engine has checked them. */
const draft = createStore(JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "null") as Study | null);

function setDraft(study: Study): void {
  draft.set(study);
  localStorage.setItem(STORAGE_KEY, JSON.stringify(study));
}

export function changeDraft(change: (study: Study) => Study): void {
  const current = draft.get();
  if (current !== null) setDraft(change(current));
}

export function useDraft(): Study | null {
  return useSyncExternalStore(draft.subscribe, draft.get);
}

export function useOpenDraft(): (study: Study) => void {
  const navigate = useNavigate();
  return (study) => {
    setDraft(study);
    void navigate("/design");
  };
}

export function unusedId(stem: string, taken: { id?: string }[]): string {
  let number = taken.length + 1;
  while (taken.some(({ id }) => id === `${stem}-${number}`)) number++;
  return `${stem}-${number}`;
}
