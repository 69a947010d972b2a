import { useEffect, useEffectEvent, useSyncExternalStore } from "react";
import type { DataKind } from "./file-kinds.ts";
import { createStore } from "./store.ts";

/** Files that wait for their importer to be on the screen and free. */
const waiting = createStore<Partial<Record<DataKind, File>>>({});

export function handOver(kind: DataKind, file: File): void {
  waiting.set({ ...waiting.get(), [kind]: file });
}

/** Without a kind, it takes nothing. */
export function useHandedFile(kind: DataKind | undefined, onHanded: (file: File) => void): void {
  const file = useSyncExternalStore(waiting.subscribe, () => kind && waiting.get()[kind]);
  const take = useEffectEvent(onHanded);
  useEffect(() => {
    if (kind === undefined || file === undefined || waiting.get()[kind] !== file) return;
    waiting.set({ ...waiting.get(), [kind]: undefined });
    take(file);
  }, [kind, file]);
}
