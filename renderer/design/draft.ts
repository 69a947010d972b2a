import { useSyncExternalStore } from "react";
import { useNavigate } from "react-router";
import { messageOf, PopulaceError, withValues, type Study } from "../../engine/api/shared.ts";
import { call } from "../api/connection.ts";
import { notify } from "../app/notices.tsx";
import { createStore } from "../app/store.ts";

const STORAGE_KEY = "draft-version-1";
const ID_KEY = "draft-id";

/** The study in the form. It has a study's shape, but its values may be invalid until the engine has checked them. */
const draft = createStore(JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "null") as Study | null);

export const openDraftId = () => localStorage.getItem(ID_KEY) ?? "first";

function setDraft(study: Study | null): void {
  draft.set(study);
  localStorage.setItem(STORAGE_KEY, JSON.stringify(study));
}

/** A save that the engine dies under is made again, by the next engine. */
async function saveDraft(id: string, document: Study): Promise<void> {
  const save = () => call("saveDraft", { draft: id, document });
  await save().catch((error: unknown) => {
    if (error instanceof PopulaceError && error.code === "engine-stopped") return save();
    throw error;
  });
}

/** From its first change on, a draft is also in the workspace, where opening another leaves it alone. */
export function changeDraft(change: (study: Study) => Study): void {
  const current = draft.get();
  if (current === null) return;
  const document = change(current);
  setDraft(document);
  saveDraft(openDraftId(), document).catch((error: unknown) =>
    notify("error", `The draft could not be saved. ${messageOf(error)}`),
  );
}

/** Keeps the form in step with a change made in the list of drafts. `null` is a deletion. */
export function draftChanged(id: string, study: Study | null): void {
  if (study === null) localStorage.removeItem(notesKey(id));
  if (id === openDraftId()) setDraft(study);
}

const notesKey = (id = openDraftId()) => `draft-notes ${id}`;
const notes = () => JSON.parse(localStorage.getItem(notesKey()) ?? "{}") as Record<string, unknown>;

/** What the form remembers beside the open draft, and is no part of the study: its pilot, and systems that were switched off. */
export const noteOf = (name: string) => notes()[name];

export function setNote(name: string, value: unknown): void {
  localStorage.setItem(notesKey(), JSON.stringify({ ...notes(), [name]: value }));
}

export function useDraft(): Study | null {
  return useSyncExternalStore(draft.subscribe, draft.get);
}

/** Without an id, the study becomes a new draft. */
export function useOpenDraft(): (study: Study, id?: string) => void {
  const navigate = useNavigate();
  return (study, id = crypto.randomUUID()) => {
    localStorage.setItem(ID_KEY, id);
    setDraft(study);
    void navigate("/design");
  };
}

export const onModel = (study: Study, model: string | null, kind = "model") =>
  model === null ? study : withValues(study, { "mind.kind": kind, "mind.model": model });

/** A copy of a robustness check is a study like any other, and no longer that check. */
export const copyOf = (study: Study): Study => ({ ...study, robustnessOf: undefined });

export function unusedId(stem: string, taken: { id?: string }[]): string {
  let number = taken.length + 1;
  while (taken.some(({ id }) => id === `${stem}-${number}`)) number++;
  return `${stem}-${number}`;
}
