import lock from "../package-lock.json" with { type: "json" };

/** The folders of the llama.cpp builds that node-llama-cpp has for a system (`linux`, `mac` or `win`) and processor. */
export function llamaBuildsFor(system: string, processor: string): string[] {
  const prefix = `node_modules/@node-llama-cpp/${system}-${processor}`;
  return Object.keys(lock.packages).filter((folder) => folder.startsWith(prefix));
}
