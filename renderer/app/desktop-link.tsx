import { useIsMutating, useMutation } from "@tanstack/react-query";
import { useEffect, useEffectEvent, useState } from "react";
import { useNavigate } from "react-router";
import type { DesktopEvent, Shortcut } from "../../electron/bridge.ts";
import { call } from "../api/connection.ts";
import { onDesktopEvent } from "../api/desktop-events.ts";
import { queryClient } from "../api/queries.ts";
import { onModel, useDraft, useOpenDraft } from "../design/draft.ts";
import { obeyCommand, useCommands, useOffers } from "./commands.ts";
import { recovered } from "./engine-state.tsx";
import { notify } from "./notices.tsx";
import { openNamed, useOpening } from "./opening.ts";
import { ShortcutsDialog } from "./shortcuts-dialog.tsx";
import { useSettled } from "./use-settled.ts";
import { useShownStudy } from "./window-title.ts";
import { TopBar, UNSEEN_WORK } from "./working-bar.tsx";

function useDraftCommands(): void {
  const draft = useDraft();
  const navigate = useNavigate();
  const openDraft = useOpenDraft();
  useCommands({
    "new-study": async () =>
      openDraft(onModel(await call("blankStudy", {}), (await call("models", {})).preferred)),
    ...(draft && { "show-draft": () => navigate("/design") }),
  });

  const settledDraft = useSettled(draft);
  useEffect(() => window.desktop!.flushStorage(), [settledDraft]);
}

/** Tells the menus what the page offers. That is said again after each action, which may have renamed or deleted a study. */
function useMenus(): void {
  const study = useShownStudy()?.id ?? null;
  const offers = useOffers();
  const actionsUnderWay = useIsMutating();
  useEffect(() => {
    window.desktop!.show({ study, commands: offers.flatMap(({ commands }) => commands) });
  }, [study, offers, actionsUnderWay]);
}

/** The page's end of the native menus, and of files that are opened from outside it. */
export function DesktopLink() {
  const navigate = useNavigate();
  const [shortcuts, setShortcuts] = useState<Shortcut[]>();
  const [filesAwaited, setFilesAwaited] = useState(0);
  const opening = useOpening();
  const obeying = useMutation({
    mutationKey: UNSEEN_WORK,
    mutationFn: obeyCommand,
    meta: { changesNothing: true },
  });
  useDraftCommands();
  useMenus();

  const receive = useEffectEvent((event: DesktopEvent) => {
    switch (event.type) {
      case "command":
        return obeying.mutate(event.command);
      case "go":
        return void navigate(event.path);
      case "opening-files":
        return setFilesAwaited((count) => count + 1);
      case "files":
        setFilesAwaited((count) => Math.max(0, count - 1));
        return opening.mutate(event.files.map((file) => () => openNamed(file)));
      case "shortcuts":
        return setShortcuts(event.shortcuts);
      case "notice":
        return notify(event.severity, event.text);
      case "engine-recovered":
        return recovered.set(event.recovered);
      case "studies-changed":
        return void queryClient.invalidateQueries();
      case "engine-port":
      case "engine-state":
    }
  });
  useEffect(() => {
    const stop = onDesktopEvent((event) => receive(event));
    window.desktop!.listen();
    return stop;
  }, []);

  return (
    <>
      {filesAwaited > 0 && <TopBar />}
      {shortcuts && <ShortcutsDialog shortcuts={shortcuts} onClose={() => setShortcuts(undefined)} />}
    </>
  );
}
