import { parentPort, workerData } from "node:worker_threads";
import { createBirpc } from "birpc";
import { TRADES } from "../systems/trades.ts";

const { trade, brief } = workerData as { trade: string; brief: never };
const hand = TRADES.find(({ id }) => id === trade)!.train(brief);
const tasks = hand as Record<string, (...order: unknown[]) => unknown>;

createBirpc(
  { work: (task: string, order: unknown[]) => tasks[task]!(...order) },
  {
    post: (message) => parentPort!.postMessage(message),
    on: (receive) => void parentPort!.on("message", receive),
  },
);
