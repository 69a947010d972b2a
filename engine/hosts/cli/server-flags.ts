import type { Command } from "commander";
import type { Input } from "../../api/api.ts";
import { InputError, toFailure } from "../../errors.ts";
import { basesOf, isAddress } from "../../minds/remote/address.ts";
import { DEFAULTS } from "../../minds/remote/settings.ts";
import { dollars, seconds, wholeNumber } from "./arguments.ts";
import { showProgress, tell, type Session } from "./session.ts";

export const A_MODEL = "a GGUF file, an hf: address, or a server's URL (several, with commas, for a pool)";

export interface ServerFlags {
  modelName?: string;
  concurrency?: number;
  timeout?: number;
  keyVariable?: string;
  inputPrice?: number;
  outputPrice?: number;
  /** The reference of a server that has moved. */
  replace?: string;
}

export function withServerFlags(command: Command): Command {
  return command
    .option("--model-name <name>", "which of a server's models, if it has several")
    .option(
      "--concurrency <n>",
      `requests at a time to each URL (default: ${DEFAULTS.concurrency})`,
      wholeNumber,
    )
    .option("--timeout <seconds>", `for a server's reply (default: ${DEFAULTS.timeoutSeconds})`, seconds)
    .option("--key-variable <name>", `holds the server's key (default: ${DEFAULTS.keyVariable})`)
    .option("--input-price <dollars>", "of a million tokens that the server reads", dollars)
    .option("--output-price <dollars>", "of a million tokens that it writes", dollars);
}

/** Tests and saves the server or pool at these URLs. What the flags leave out stays as it was saved before. */
export async function addServer({ engine, api }: Session, urls: string, flags: ServerFlags): Promise<string> {
  const addresses = urls.split(",");
  const earlier = addresses.map((address) => engine.servers.at(address, flags.modelName));
  const saved = flags.replace === undefined ? earlier.find(Boolean) : engine.servers.get(flags.replace);
  const endpoints = addresses.map((address, index) => ({
    address,
    concurrency:
      flags.concurrency ??
      earlier[index]?.endpoints.find((each) => basesOf(address).includes(each.address))?.concurrency,
  }));
  const settings = {
    endpoints,
    timeoutSeconds: flags.timeout ?? saved?.timeoutSeconds,
    // A variable was named for the addresses of that time, and is not passed on to a new one.
    keyVariable:
      flags.keyVariable ?? (earlier.every((each) => each === saved) ? saved?.keyVariable : undefined),
    inputPrice: flags.inputPrice ?? saved?.inputPrice,
    outputPrice: flags.outputPrice ?? saved?.outputPrice,
  };
  const save = (model?: string) =>
    api("saveServer", { settings: { ...settings, model }, replaces: flags.replace });
  using _ = showProgress(async () => "Waiting for the server");
  try {
    return await save(flags.modelName);
  } catch (error) {
    // The saved name comes second, so that a server whose only model was swapped is still found.
    const needsName = ["server-unknown-model", "server-wrong-path", "server-key"].includes(
      toFailure(error).code,
    );
    if (!needsName || flags.modelName !== undefined || saved === undefined) throw error;
    return await save(saved.model);
  }
}

/** A price or a limit that was given and then ignored would be worse than an error. */
export function refuseStrayFlags(model: string | undefined, flags: ServerFlags): void {
  const { modelName, concurrency, timeout, keyVariable, inputPrice, outputPrice, replace } = flags;
  const isAnyGiven = [modelName, concurrency, timeout, keyVariable, inputPrice, outputPrice, replace].some(
    (value) => value !== undefined,
  );
  if (!isAnyGiven || (model !== undefined && isAddress(model))) return;
  throw new InputError("bad-arguments", "--model-name and the other flags of a server need a server's URL.");
}

/** Says on stderr what is about to leave this computer. */
export async function announce({ api }: Session, what: Input<"departures">) {
  for (const sentence of await api("departures", what)) tell(sentence);
}
