import { parentPort, workerData } from "node:worker_threads";
import { createBirpc } from "birpc";
import { SYSTEMS } from "../systems/registry.ts";

const { trade, brief } = workerData as { trade: string; brief: never };
const hand = SYSTEMS.find(({ compact }) => compact?.trade.id === trade)!.compact!.trade.train(brief);
const tasks = hand as Record<string, (...order: unknown[]) => unknown>;

createBirpc(
  { work: (task: string, order: unknown[]) => tasks[task]!(...order) },
  {
    post: (message) => parentPort!.postMessage(message),
    on: (receive) => void parentPort!.on("message", receive),
  },
);
