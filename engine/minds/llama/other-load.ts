import { cpus } from "node:os";
import { sum } from "simple-statistics";

/** Work at low priority gives way, so it does not count. */
function othersMilliseconds(): number {
  const { user, system } = process.cpuUsage();
  return sum(cpus().map(({ times }) => times.user + times.sys)) - (user + system) / 1000;
}

/** Returns a function that tells how many cores other processes have kept busy since, on average. */
export function watchOtherLoad(): () => number {
  const [before, started] = [othersMilliseconds(), performance.now()];
  return () => Math.max(0, othersMilliseconds() - before) / (performance.now() - started);
}
