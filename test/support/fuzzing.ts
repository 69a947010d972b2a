import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "vitest";
import { PopulaceError } from "../../engine/errors.ts";
import { newFolder } from "./files.ts";
import { fc } from "./properties.ts";

const SECONDS = Number(process.env.FUZZ_SECONDS ?? 0);
const SEED = Number(process.env.FUZZ_SEED ?? (SECONDS > 0 ? Date.now() : fc.readConfigureGlobal().seed));
/** No sample is over a megabyte, so these tell a hang or a runaway allocation, and nothing about speed. */
const HANG_SECONDS = 30;
const MOST_GROWTH_KILOBYTES = 500_000;
/** What JavaScript says of a fault in the program, which a reader may have passed on inside its own error. */
const RAW_MESSAGE =
  /Cannot (read|set|convert|destructure)|is not (a function|iterable)|Invalid (typed )?array|call stack|out of range|outside (the|buffer) bounds|(?<!received )\bundefined\b/;

const isClear = (error: unknown) => error instanceof PopulaceError && !RAW_MESSAGE.test(error.message);

/** Whether the input was taken. Anything but a clear refusal is thrown on. */
export async function attempt(read: () => unknown): Promise<boolean> {
  const [began, peak] = [performance.now(), process.resourceUsage().maxRSS];
  let isTaken = true;
  try {
    await read();
  } catch (error) {
    if (!isClear(error)) throw error;
    isTaken = false;
  }
  if (performance.now() - began > 1000 * HANG_SECONDS) throw new Error("The reader all but hung.");
  if (process.resourceUsage().maxRSS - peak > MOST_GROWTH_KILOBYTES)
    throw new Error("The reader filled the memory.");
  return isTaken;
}

/**
 * A test that `read` takes each input or refuses it clearly, and itself asserts what it must give. It tries `cases` of
 * them, or with FUZZ_SECONDS goes on for so long.
 */
export function fuzz<Input>(
  title: string,
  cases: number,
  inputs: fc.Arbitrary<Input>,
  read: (input: Input) => unknown,
) {
  test(title, { timeout: 1000 * (SECONDS + 240) }, async ({ expect }) => {
    const tally = { taken: 0, refused: 0 };
    const property = fc.asyncProperty(inputs, async (input) => {
      tally[(await attempt(() => read(input))) ? "taken" : "refused"]++;
    });
    const length =
      SECONDS > 0 ? { numRuns: Infinity, interruptAfterTimeLimit: 1000 * SECONDS } : { numRuns: cases };
    await fc.assert(property, { seed: SEED, ...length });
    if (SECONDS > 0) console.log(`${title}: seed ${SEED}, ${tally.taken} taken, ${tally.refused} refused`);
    expect(tally.taken, "inputs that were taken").toBeGreaterThan(0);
  });
}

const folder = newFolder();

/** Each case takes the place of the last of its name. */
export function caseFile(name: string, content: string | Uint8Array) {
  writeFileSync(join(folder, name), content);
  return { name, path: join(folder, name) };
}

/** Throws where NaN or an infinity has got into a result. */
export function requireFinite(value: unknown, path = "result"): void {
  if (typeof value === "number" && !Number.isFinite(value)) throw new Error(`${path} is ${value}.`);
  if (typeof value !== "object" || value === null) return;
  for (const [key, inner] of Object.entries(value)) requireFinite(inner, `${path}.${key}`);
}
