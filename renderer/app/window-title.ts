import { useEffect } from "react";
import { useMatch } from "react-router";
import { useEngine } from "../api/queries.ts";
import { useDraft } from "../design/draft.ts";

/** The study on the screen, once the engine has confirmed that there is one. */
export function useShownStudy(): { id: string; title: string } | null {
  const study = useMatch("/studies/:study")?.params.study;
  const { data } = useEngine("status", { study: study ?? "" }, { enabled: study !== undefined });
  return data !== undefined && data.id === study ? data : null;
}

export function useWindowTitle(): void {
  const study = useShownStudy();
  const draft = useDraft();
  const isDrafting = useMatch("/design") !== null && draft !== null;
  const name = isDrafting ? `${draft.title || "Untitled study"} (draft)` : study?.title;
  useEffect(() => {
    document.title = name ? `${name} – Populace` : "Populace";
  }, [name]);
}
