import DownloadIcon from "@mui/icons-material/Download";
import { Button } from "@mui/material";
import { useState } from "react";
import { csvBlob, saveFile } from "../api/files.ts";
import { useEngine } from "../api/queries.ts";
import { count, measure, moment } from "../app/format.ts";
import { ArmName } from "../study/arm-name.tsx";
import type { Results } from "../study/results.ts";
import { Hint, Section, Waiting } from "../widgets/layout.tsx";
import { PlainTable } from "../widgets/plain-table.tsx";
import { Select } from "../widgets/select.tsx";
import { AnswerChart, tidyRows } from "./answer-chart.tsx";
import type { Fieldwork } from "./rounds.tsx";

type Ask = Fieldwork["waves"][number]["asks"][number];

interface Props {
  results: Results;
  source: string;
  ask: Ask;
  others: Ask[];
  mind: string | undefined;
  version: unknown;
}

/** One closed question's distribution, and its cross-tabulation. */
export function ClosedAnswers({ results, source, ask, others, mind, version }: Props) {
  const [by, setBy] = useState("");
  const [time, setTime] = useState<number>();
  const { id: study, withTouched } = results;
  const { data: table, error } = useEngine(
    "crossTab",
    { study, source, key: ask.key, by, time, withTouched },
    { version },
  );
  const subjects = useEngine("checkStudy", { document: results.study }).data?.names?.subject ?? [];
  if (!table || error) return <Waiting error={error} />;

  const splits: [string, string][] = [
    ["", "Nothing"],
    ...others
      .filter(({ type }) => type !== "text")
      .map(({ key, title }): [string, string] => [`answer:${key}`, `Answer to: ${title}`]),
    ...subjects,
  ];
  const rows = [...table.rows, ...table.totals];
  const hasArms = table.totals.length > 1;
  const controls = (
    <>
      {table.times.length > 1 && (
        <Select
          label="Asked on"
          value={String(time ?? "")}
          options={[
            ["", "The last time"],
            ...table.times.map((each): [string, string] => [String(each), moment(each)]),
          ]}
          onChange={(next) => setTime(next === "" ? undefined : Number(next))}
          sx={{ width: 150 }}
        />
      )}
      <Select label="Split by" value={by} options={splits} onChange={setBy} sx={{ width: 240 }} />
      <Button
        size="small"
        startIcon={<DownloadIcon />}
        onClick={() =>
          void saveFile(
            "cross-tabulation.csv",
            csvBlob(tidyRows(ask.title, table.labels, rows).map((row) => ({ source, split_by: by, ...row }))),
          )
        }
      >
        CSV
      </Button>
    </>
  );
  return (
    <>
      <AnswerChart results={results} title={ask.title} table={table} mind={mind} />
      <Section
        title="Cross-tabulation"
        subtitle="Shares of each row's valid answers, over all replicates. Subgroups are exploratory: small ones vary much by chance, and the CSV has 95% intervals."
        actions={controls}
      >
        <PlainTable
          label="Cross-tabulation"
          headings={["Group", ...(hasArms ? ["Arm"] : []), "Answers", ...table.labels]}
          wordColumns={hasArms ? 2 : 1}
          rows={rows.map(({ arm, group, answers, cells }) => [
            group,
            ...(hasArms ? [<ArmName key="arm" results={results} arm={arm} />] : []),
            count(answers),
            ...cells.map(({ share }) => measure(share, "share")),
          ])}
        />
        {table.groupsLeftOut > 0 && (
          <Hint>
            {count(table.groupsLeftOut)} more groups are left out. The exported answers can be split in any
            way.
          </Hint>
        )}
      </Section>
    </>
  );
}
