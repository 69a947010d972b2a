import type { Command } from "commander";
import type { Output } from "../../api/api.ts";
import { diskSize, plural } from "../../wording.ts";
import { inSession } from "./session.ts";
import { table } from "./text-table.ts";

interface StorageFlags {
  deleteStudy?: string;
  clearCache?: boolean;
  removeLeftovers?: boolean;
}

function describeStorage(storage: Output<"storage">): string {
  const { folder, bytes, freeBytes, parts, studies, inputs, leftovers, downloads } = storage;
  const rows: [string, number][] = [
    ["Studies", parts.studies],
    ...studies.map((study): [string, number] => [`  ${study.id}`, study.bytes]),
    ["Imported data", parts.inputs],
    ...inputs.map((input): [string, number] => [`  ${input.id}`, input.bytes]),
    [`Answer cache, ${plural(storage.cachedAnswers, "answer")}`, parts.cache],
    ["Leftovers", parts.leftovers],
    ...leftovers.map((leftover): [string, number] => [`  ${leftover.path}`, leftover.bytes]),
    ["Other", parts.other],
  ];
  return [
    `${folder} takes ${diskSize(bytes)}, and its disk has ${diskSize(freeBytes)} free.`,
    table(rows.map(([what, size]) => [what, diskSize(size)])),
    `Downloaded models take ${diskSize(downloads.bytes)} in ${downloads.folder}.`,
  ].join("\n\n");
}

export function addStorageCommand(program: Command): void {
  program
    .command("storage")
    .description("show what takes up room in the workspace, and clean up")
    .option("--delete-study <id>", "first delete this study for good")
    .option("--clear-cache", "first empty the cache of models' answers")
    .option("--remove-leftovers", "first delete the files that are listed as leftovers")
    .action((flags: StorageFlags, command: Command) =>
      inSession(command, async (session) => {
        const { api } = session;
        if (flags.deleteStudy !== undefined) await api("deleteStudy", { study: flags.deleteStudy });
        if (flags.removeLeftovers) await api("removeLeftovers", {});
        if (flags.clearCache) await api("clearAnswerCache", {});
        const storage = await api("storage", {});
        session.print({ json: storage, text: describeStorage(storage) });
      }),
    );
}
