/** Loaded before a command, to print its peak memory in kilobytes as its last line on stderr. */
import { isMainThread } from "node:worker_threads";

if (isMainThread) process.on("exit", () => console.error(process.resourceUsage().maxRSS));
