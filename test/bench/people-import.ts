import { closeSync, openSync, rmSync, statSync, writeSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Random } from "../../engine/kernel/random.ts";
import { withValues } from "../../engine/study/design/paths.ts";
import { readTemplate } from "../../engine/study/design/study-file.ts";
import { newFolder } from "../support/files.ts";
import { openLab } from "../support/lab.ts";
import { judge } from "./target.ts";

const [ROWS, COLUMNS] = [100_000, 600];
const POLL_MILLISECONDS = 50;
const WORDS = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"];

/** As in a survey, most columns hold small codes. One in ten holds words, and one in ten decimals. */
function cellOf(column: number, random: Random): string | number {
  if (column % 10 === 0) return WORDS[random.below(WORDS.length)]!;
  return column % 10 === 1 ? random.between(0, 100).toFixed(4) : 1 + random.below(7);
}

function writeTable(path: string): void {
  const questions = Array.from({ length: COLUMNS - 3 }, (_, column) => column);
  const file = openSync(path, "w");
  writeSync(file, `id,age,weight,${questions.map((column) => `q${column}`).join(",")}\n`);
  for (let row = 0; row < ROWS; row++) {
    const random = new Random(1, "bench", row);
    const own = [row, 18 + random.below(70), random.between(0.2, 3)];
    writeSync(file, `${[...own, ...questions.map((column) => cellOf(column, random))].join(",")}\n`);
  }
  closeSync(file);
}

async function timed<Value>(work: () => Promise<Value>): Promise<[seconds: number, value: Value]> {
  const started = performance.now();
  const value = await work();
  return [(performance.now() - started) / 1000, value];
}

/** Run in a process of its own, whose peak memory is then the import's. */
async function benchPeopleImport(): Promise<boolean[]> {
  const file = join(newFolder(), "people.csv");
  writeTable(file);
  console.log(
    `\n${ROWS} people with ${COLUMNS} columns, ${Math.round(statSync(file).size / 1e6)} MB of CSV:`,
  );
  await using lab = openLab();
  const importing = timed(() => lab.api("importPopulation", { title: "People", file }));
  let slowest = 0;
  for (let isDone = false; !isDone;) {
    // The wait is timed too, since a busy engine is late to wake.
    const [seconds] = await timed(async () => {
      isDone = await Promise.race([importing.then(() => true), sleep(POLL_MILLISECONDS, false)]);
      await lab.api("inputs", {});
    });
    slowest = Math.max(slowest, seconds - POLL_MILLISECONDS / 1000);
  }
  const [seconds, { id }] = await importing;
  rmSync(file);
  const verdicts = [
    judge("Time", seconds, 60, "s"),
    judge("Memory", (1024 * process.resourceUsage().maxRSS) / 1e6, 2000, "MB"),
    judge("Slowest answer meanwhile", slowest, 2, "s"),
  ];

  const document = withValues(readTemplate("polarization"), {
    "population.source": id,
    "population.targets": [{ column: "age", value: "65+", percent: 20 }],
    "systems.opinion.start.column": "q0",
    replicates: 2,
  });
  const [first] = await timed(() => lab.api("checkStudy", { document }));
  const [again] = await timed(() => lab.api("checkStudy", { document }));
  const [running, { runs }] = await timed(() => lab.run(document));
  console.log(`Checking a raked study on them: ${first.toFixed(2)} s at first, then ${again.toFixed(3)} s`);
  console.log(`Its ${runs.length} runs of ${document.population.agents} agents: ${running.toFixed(1)} s`);
  return verdicts;
}

if ((await benchPeopleImport()).includes(false)) process.exitCode = 1;
