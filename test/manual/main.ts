/** Runs the commands that the manual shows, in a scratch checkout. Arguments choose pages by a part of their names. */
import { mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf } from "../../engine/errors.ts";
import { argumentsOf, commandsIn, SUBCOMMANDS } from "./commands.ts";
import { canRun, reasonToLeaveOut } from "./not-run.ts";
import { readManual, registryLineIn, type Page } from "./pages.ts";
import { register, scratchCheckout } from "./scratch-checkout.ts";
import { idsIn, readinessOf, startStandIns, type Printed } from "./stand-ins.ts";
import { Terminal } from "./terminal.ts";

using scratch = mkdtempDisposableSync(join(tmpdir(), "populace-manual-"));
process.env.TEST_FOLDER = scratch.path;
await using started = new AsyncDisposableStack();
const { folder, environment } = await scratchCheckout();
const withStandIns = await startStandIns(started.use(new Terminal(folder, environment)), started);

const ran = new Set<string>();
const counts = { ran: 0, leftOut: 0, failed: 0 };

async function follow(page: Page): Promise<void> {
  await using terminal = new Terminal(folder, environment);
  const [ofPage, ofBlocks]: [Printed, Printed] = [{}, {}];
  for (const { text, block } of commandsIn(page)) {
    const [line, reason] = [`${page.path}: ${text.split("\n")[0]}`, reasonToLeaveOut(text)];
    if (reason !== undefined) {
      counts.leftOut += 1;
      console.log(`left out  ${line}\n          ${reason}`);
      continue;
    }
    try {
      if (!canRun(text)) throw new Error("It has neither a stand-in nor a reason to be left out.");
      // Running text may name an import of the same page, but no study of it.
      const command = withStandIns(text, block === null ? ofPage : { ...ofPage, ...ofBlocks });
      const output = await terminal.run(command, String(block), readinessOf(command));
      if (output.includes('"ok":false')) throw new Error(`The request was refused:\n${output}`);

      const { run, study, ...imports } = idsIn(output);
      Object.assign(ofPage, imports);
      if (block !== null) Object.assign(ofBlocks, run && { run }, study && { study });
      if (text.endsWith("engine/systems/adoption")) register(folder, registryLineIn(page));
      ran.add(argumentsOf(text)?.split(" ")[0] ?? "");
      counts.ran += 1;
      console.log(`ran       ${line}`);
    } catch (error) {
      counts.failed += 1;
      console.log(`FAILED    ${line}\n${messageOf(error)}`);
    }
  }
}

const wanted = process.argv.slice(2);
for (const page of readManual())
  if (wanted.length === 0 || wanted.some((part) => page.path.includes(part))) await follow(page);

const unshown = wanted.length === 0 ? SUBCOMMANDS.filter((name) => !ran.has(name)) : [];
if (unshown.length > 0) console.log(`No page has a working example of: ${unshown.join(", ")}`);
console.log(`\n${counts.ran} ran, ${counts.leftOut} were left out, and ${counts.failed} failed.`);
if (counts.failed + unshown.length > 0) process.exitCode = 1;
