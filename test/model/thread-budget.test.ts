import { afterEach, expect, test, vi } from "vitest";
import { ThreadBudget } from "../../engine/minds/llama/thread-budget.ts";

const machine = vi.hoisted(() => ({ processors: 0, otherLoad: 0 }));
vi.mock("node:os", () => ({ cpus: () => Array.from({ length: machine.processors }) }));
vi.mock("../../engine/minds/llama/other-load.ts", () => ({ watchOtherLoad: () => () => machine.otherLoad }));
afterEach(() => void vi.useRealTimers());

function budgetOf(processors: number, mostThreads: number) {
  vi.useFakeTimers({ toFake: ["performance"] });
  machine.processors = processors;
  const backend = { maxThreads: 0 };
  const budget = new ThreadBudget(backend, mostThreads);
  const threadsAfter = (milliseconds: number, otherLoad: number, busyReaders = 1) => {
    machine.otherLoad = otherLoad;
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

test("load changes nothing where processors are spare, or are not listed", () => {
  expect(budgetOf(16, 8).threadsAfter(1000, 5)).toBe(8);
  expect(budgetOf(0, 8).threadsAfter(1000, 0)).toBe(8);
});
