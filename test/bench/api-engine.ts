/** An engine in a process of its own that answers a page's calls, as the utility process does. */
import { Engine } from "../../engine/api/engine.ts";
import { servePage } from "../../engine/hosts/page-link.ts";

const engine = new Engine({ workspace: process.argv[2]! });
servePage(() => engine, {
  post: (message) => process.send!(message),
  on: (receive) => void process.on("message", receive),
});
process.on("disconnect", () => void engine.close().then(() => process.exit()));
