import { useEffect, useState, useSyncExternalStore } from "react";
import { createStore } from "../app/store.ts";

const FOLLOW_MILLISECONDS = 400;

/** The simulated moment that a map shows, which the agent's panel shares. */
export type Clock = ReturnType<typeof createStore<number>>;

export const useTime = (clock: Clock) => useSyncExternalStore(clock.subscribe, clock.get);

/** The clock's time to the second, a few times a second at most, for views that are costly to refresh. */
export function useLaggingTime(clock: Clock | undefined): number | undefined {
  const [time, setTime] = useState(clock && Math.floor(clock.get()));
  useEffect(() => {
    const timer = clock && setInterval(() => setTime(Math.floor(clock.get())), FOLLOW_MILLISECONDS);
    return () => clearInterval(timer);
  }, [clock]);
  return clock && (time ?? Math.floor(clock.get()));
}
