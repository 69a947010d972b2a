import { afterEach, expect, test, vi } from "vitest";
import { ThreadBudget } from "../../engine/minds/llama/thread-budget.ts";

afterEach(() => void vi.useRealTimers());

function budgetOf(processors: number, mostThreads: number) {
  vi.useFakeTimers({ toFake: ["performance"] });
  let load = 0;
  const backend = { maxThreads: 0 };
  const budget = new ThreadBudget(backend, mostThreads, { processors, watchOtherLoad: () => () => load });
  const threadsAfter = (milliseconds: number, otherLoad: number, busyReaders = 1) => {
    load = otherLoad;
    vi.advanceTimersByTime(milliseconds);
    budget.fitTo(busyReaders);
    return backend.maxThreads;
  };
  return { backend, budget, threadsAfter };
}

test("threads give way to lasting load, and come back when it ends", () => {
  const { backend, budget, threadsAfter } = budgetOf(4, 4);
  expect([threadsAfter(100, 1), threadsAfter(1000, 1), threadsAfter(1000, 0.2)]).toEqual([4, 3, 4]);
  expect([threadsAfter(1000, 4), threadsAfter(0, 4, 2)]).toEqual([1, 2]);
  budget.lift();
  expect(backend.maxThreads).toBe(4);
});

test("load changes nothing where processors are spare", () => {
  expect(budgetOf(16, 8).threadsAfter(1000, 5)).toBe(8);
});
