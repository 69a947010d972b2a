import { useEffect, useState } from "react";
import type { Output } from "../../../../engine/api/shared.ts";
import { call } from "../../../api/connection.ts";
import type { Clock } from "../../../study/clock.ts";

export type Frame = Output<"mapFrame">;

/** The frame at the clock's time. One request is under way at a time, and the next asks for whatever the time is by then. */
export function useFrame(run: string, clock: Clock, trailSeconds: number, latestTime: number | undefined) {
  const [state, setState] = useState<{ frame?: Frame; error?: Error }>({});
  useEffect(() => {
    if (latestTime === undefined) return;
    let [isWanted, isFetching] = [true, false];
    const fetchFrame = async () => {
      if (isFetching) return;
      isFetching = true;
      for (let time = NaN; isWanted && time !== clock.get();) {
        time = clock.get();
        const next = await call("mapFrame", { run, time, trailSeconds }).then(
          (frame) => ({ frame }),
          (error: Error) => ({ error }),
        );
        if (isWanted) setState(next);
      }
      isFetching = false;
    };
    const unsubscribe = clock.subscribe(() => void fetchFrame());
    void fetchFrame();
    return () => {
      isWanted = false;
      unsubscribe();
    };
  }, [run, clock, trailSeconds, latestTime]);
  return state;
}
