import { useEffect, useEffectEvent, useSyncExternalStore } from "react";
import type { Command } from "../../electron/bridge.ts";
import { createStore } from "./store.ts";

type Handlers = Partial<Record<Command, () => unknown>>;

const offers = createStore<{ commands: Command[]; obey: (command: Command) => unknown }[]>([]);

/** Enables these items of the native menus for as long as the component is shown. */
export function useCommands(handlers: Handlers): void {
  const obey = useEffectEvent((command: Command) => handlers[command]?.());
  const names = JSON.stringify(Object.keys(handlers));
  useEffect(() => {
    const offer = { commands: JSON.parse(names) as Command[], obey: (command: Command) => obey(command) };
    offers.set([...offers.get(), offer]);
    return () => offers.set(offers.get().filter((other) => other !== offer));
  }, [names]);
}

export function useOffers() {
  return useSyncExternalStore(offers.subscribe, offers.get);
}

export async function obeyCommand(command: Command): Promise<void> {
  // A dialog holds the screen behind it still, for the menus as for the mouse.
  if (document.querySelector('[role="dialog"]') !== null) return;
  const offer = offers.get().findLast(({ commands }) => commands.includes(command));
  await offer?.obey(command);
}
