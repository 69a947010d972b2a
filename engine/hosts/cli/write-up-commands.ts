import { existsSync } from "node:fs";
import { Option, type Command } from "commander";
import { TABLE_FORMATS, type TableFormat } from "../../analysis/export/export.ts";
import type { Input, Output } from "../../api/api.ts";
import { WITHHELD } from "../../bundle/format.ts";
import { reopeningInWords } from "../../wording.ts";
import { describeRuns } from "./run-summary.ts";
import { inSession, tell, type Printed, type Session } from "./session.ts";
import { jobsOption, type JobsFlag } from "./study-commands.ts";

const WITHOUT_MICRODATA = Object.values(WITHHELD).join(" ");

function failureOf({ runs }: Output<"replayStudy">): Printed["failure"] {
  const differing = runs.find(({ status }) => status === "differs");
  if (differing) return { code: "replay-differs", message: `${differing.id} differs. ${differing.cause}` };
  if (runs.every(({ status }) => status === "done")) return undefined;
  return {
    code: "microdata-withheld",
    message: `The study came in a bundle without microdata. ${WITHOUT_MICRODATA} Every outcome does follow from its run's metrics.`,
  };
}

async function replayOf(
  { api, engine }: Session,
  source: string,
  jobs?: number,
): Promise<Output<"replayStudy">> {
  const isFile = !engine.workspace.hasStudy(source) && (existsSync(source) || /[./\\]/.test(source));
  if (!isFile) return api("replayStudy", { study: source, jobs });
  const { isNew, ...replayed } = await api("replayBundle", { file: source, jobs });
  console.error(
    isNew
      ? `Added ${replayed.study} to the workspace.`
      : `Replayed the bundle's own files. The workspace's ${replayed.study} is unchanged.`,
  );
  return replayed;
}

function write(command: Command, order: Input<"writeStudyFile">): Promise<void> {
  return inSession(command, async (session) => {
    const written = await session.api("writeStudyFile", order);
    for (const warning of written.warnings) tell(`Warning: ${warning}`);
    const notes = written.withoutMicrodata ? [WITHOUT_MICRODATA] : [];
    session.print({ json: written, text: [`Wrote ${written.file}`, ...notes].join("\n") });
  });
}

export function addWriteUpCommands(program: Command): void {
  program
    .command("replay")
    .description("run a study again from its ledger, with no model, and compare digests and outcomes")
    .argument("<study>", "a study's id, or a bundle")
    .addOption(jobsOption())
    .action((source: string, { jobs }: JobsFlag, command: Command) =>
      inSession(command, async (session) => {
        const replayed = await replayOf(session, source, jobs);
        session.print({ json: replayed, text: describeRuns(replayed), failure: failureOf(replayed) });
      }),
    );

  program
    .command("export")
    .description("write a study's finished runs as tables with a codebook")
    .argument("<study>")
    .requiredOption("--out <folder>", "where to write; files of the same names are replaced")
    .addOption(
      new Option("--format <format>", "of the tables; csv by default")
        .choices(TABLE_FORMATS)
        .conflicts("network"),
    )
    .option("--network <run>", "write only this run's network at its end, as GraphML and as Gephi's tables")
    .action(
      (study: string, flags: { out: string; format?: TableFormat; network?: string }, command: Command) =>
        inSession(command, async (session) => {
          const { out, format, network } = flags;
          const exported = await (network === undefined
            ? session.api("exportStudy", { study, folder: out, format })
            : session.api("exportNetwork", { study, run: network, folder: out }));
          for (const warning of exported.warnings) tell(`Warning: ${warning}`);
          if (exported.unfinishedRuns > 0)
            console.error(`Warning: ${exported.unfinishedRuns} unfinished runs are left out.`);
          session.print({ json: exported, text: `Wrote ${exported.files.join(", ")} to ${out}` });
        }),
    );

  program
    .command("report")
    .description("write a study's results, methods and ODD description as one HTML file")
    .argument("<study>")
    .requiredOption("--out <file>", "where to write")
    .action((study: string, { out }: { out: string }, command: Command) =>
      write(command, { study, file: out, kind: "report" }),
    );

  program
    .command("bundle")
    .description("write one file from which a study opens and replays elsewhere")
    .argument("<study>")
    .requiredOption("--out <file>", "where to write the zip")
    .option(
      "--without-microdata",
      "leave out the respondents and all about single agents; it then cannot be replayed",
    )
    .action((study: string, flags: { out: string; withoutMicrodata?: boolean }, command: Command) =>
      write(command, {
        study,
        file: flags.out,
        kind: flags.withoutMicrodata ? "bundle-without-microdata" : "bundle",
      }),
    );

  program
    .command("open")
    .description("add a bundle's study to the workspace")
    .argument("<bundle>")
    .action((file: string, _flags: object, command: Command) =>
      inSession(command, async (session) => {
        const opened = await session.api("openBundleFile", { file });
        const said = opened.isNew
          ? `Opened ${opened.study}`
          : reopeningInWords(opened.study, opened.restoredRuns);
        session.print({
          json: opened,
          text: opened.withoutMicrodata ? `${said}\n${WITHOUT_MICRODATA}` : said,
        });
      }),
    );
}
