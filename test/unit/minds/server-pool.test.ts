import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { failureOfStatus, ServerFailure } from "../../../engine/minds/remote/failures.ts";
import { Pool } from "../../../engine/minds/remote/pool.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const poolOf = (...limits: number[]) =>
  new Pool(limits.map((concurrency, target) => ({ target, concurrency })));
const wait = (milliseconds: number) => new Promise((resolve) => setTimeout(resolve, milliseconds));
const times = <Item>(count: number, make: (index: number) => Item) =>
  Array.from({ length: count }, (_, at) => make(at));

async function settled<Result>(runs: Promise<Result>[]) {
  const all = Promise.all(runs.map((run) => run.catch((error: unknown) => error as Error)));
  await vi.runAllTimersAsync();
  return all;
}

const tooMany = (headers: Record<string, string>) =>
  failureOfStatus({
    host: "h",
    path: "",
    status: 429,
    headers: new Headers(headers),
    complaint: "",
    hasKey: false,
  });

test("each endpoint is kept full, and never over its limit", async () => {
  const pool = poolOf(1, 3);
  const [active, most] = [
    [0, 0],
    [0, 0],
  ];
  const attempt = async (target: number) => {
    most[target] = Math.max(most[target]!, ++active[target]!);
    await wait(100);
    active[target]!--;
    return performance.now();
  };
  const started = performance.now();
  const ends = await settled(times(40, () => pool.run(attempt)));
  expect([most, Math.max(...(ends as number[])) - started]).toEqual([[1, 3], 1000]);
});

test("an agent's questions stay on one endpoint while all have work", async () => {
  const pool = poolOf(1, 1, 1);
  const attempt = async (target: number) => (await wait(10), target);
  const served = await settled(times(30, (agent) => pool.run(attempt, { affinity: agent })));
  expect(served).toEqual(times(30, (agent) => agent % 3));
});

test("a request that somebody watches goes first", async () => {
  const pool = poolOf(1);
  const order: number[] = [];
  await settled(times(4, (at) => pool.run(async () => order.push(at), { isUrgent: at === 3 })));
  expect(order).toEqual([0, 3, 1, 2]);
});

test.each([
  { "retry-after": "30" },
  { "retry-after": "Sun, 06 Nov 1994 08:49:37 GMT", date: "Sun, 06 Nov 1994 08:49:07 GMT" },
] as Record<string, string>[])(
  "nothing is sent to an endpoint for as long as it asks: %o",
  async (headers) => {
    const pool = poolOf(1);
    const [started, moments] = [performance.now(), [] as number[]];
    const attempt = async () => {
      if (moments.push(performance.now() - started) === 1) throw tooMany(headers);
    };
    await settled(times(2, () => pool.run(attempt)));
    expect(moments).toEqual([0, 30_000, 30_000]);
  },
);

test("a wait of an hour is told, and not sat out", async () => {
  const [error] = await settled([poolOf(1).run(() => Promise.reject(tooMany({ "retry-after": "3600" })))]);
  expect(error!.message).toBe("h asks for a wait of 3600 s.");
});

test("an endpoint that was down is taken back, and one that hangs holds up few requests", async () => {
  const pool = poolOf(2, 2, 2);
  const backAt = performance.now() + 60_000;
  let hung = 0;
  const attempt = async (target: number) => {
    if (target === 1 && performance.now() < backAt) throw new ServerFailure("server-refused", "");
    await wait(target === 2 ? 60_000 : 1000);
    if (target !== 2) return target;
    hung += 1;
    throw new ServerFailure("server-timeout", "");
  };
  const served = await settled(times(600, (affinity) => pool.run(attempt, { affinity })));
  expect([new Set(served), hung]).toEqual([new Set([0, 1]), 2]);
});

test("when all are down, every request fails with each cause, after few tries", async () => {
  const pool = poolOf(4, 4);
  let tries = 0;
  const attempt = async (target: number) => {
    tries += 1;
    throw target === 0
      ? new ServerFailure("server-refused", "A refused.")
      : new ServerFailure("server-key", "B's key.");
  };
  const errors = await settled(times(100, (affinity) => pool.run(attempt, { affinity })));
  expect(new Set(errors.map(({ message }) => message))).toEqual(
    new Set(["No server of the pool can answer. A refused. B's key. Asking again did not help."]),
  );
  expect(tries).toBeLessThan(20);
});

test("one request that always fails ends, while the others get through", async () => {
  const pool = poolOf(2, 2);
  const crash = () => Promise.reject(new ServerFailure("server-error", "Crashed."));
  const [bad, ...good] = await settled([pool.run(crash), ...times(200, () => pool.run(() => wait(500)))]);
  expect([(bad as Error).message, good.filter(Boolean)]).toEqual(["Crashed. Asking again did not help.", []]);
});

test("a stop ends waiting requests at once, and leaves no timer", async () => {
  const [pool, stop] = [poolOf(1), new AbortController()];
  const attempt = () => Promise.reject(tooMany({ "retry-after": "100" }));
  const runs = Promise.allSettled(times(3, () => pool.run(attempt, { signal: stop.signal })));
  await vi.advanceTimersByTimeAsync(1);
  stop.abort();
  expect(await runs).toEqual(times(3, () => ({ status: "rejected", reason: stop.signal.reason })));
  expect(vi.getTimerCount()).toBe(0);
});
