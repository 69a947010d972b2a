import { useState } from "react";
import { useEngine } from "../api/queries.ts";
import { count, difference, plural } from "../app/format.ts";
import { ArmBars } from "../charts/arm-bars.tsx";
import { ChartCard } from "../charts/chart-card.tsx";
import { amount, armColumn, change, limits, whole, words } from "../charts/columns.tsx";
import { Forest } from "../charts/forest.tsx";
import { armLegend, provenance, type Results, type Status } from "../study/results.ts";
import { Hint, Row, Waiting } from "../widgets/layout.tsx";
import { Select } from "../widgets/select.tsx";
import { EXPLORATORY, Exploratory } from "./exploratory.tsx";

interface Named {
  id: string;
  title: string;
}

interface Props {
  results: Results;
  what: Named & { unit: string };
  trait: Named;
  version: unknown;
}

function Subgroups({ results, what, trait, version }: Props) {
  const query = { study: results.id, measure: what.id, by: trait.id };
  const { data, error, isPlaceholderData } = useEngine("subgroups", query, { version });
  const [picked, setPicked] = useState<string>();
  if (!data || error || isPlaceholderData) return <Waiting error={error} />;

  const legend = armLegend(results);
  const treated = results.arms.filter(({ id }) => data.rows.some(({ arm, effect }) => arm === id && effect));
  const arm = treated.find(({ id }) => id === picked) ?? treated[0];
  const effects = data.rows.filter((row) => row.arm === arm?.id);
  const versus = results.arms.find(
    ({ id }) => id === results.effects.find((each) => each.arm === arm?.id)?.versus,
  );
  const more = data.groupsLeftOut > 0 ? ` ${count(data.groupsLeftOut)} more groups are left out.` : "";
  const caption = `${EXPLORATORY} States are as of the end, changes from the start, answers as of their last wave, and groups as people were drawn.${more} ${provenance(results)}`;
  const hasIntervals = data.rows.some(({ mean }) => mean.low !== null);
  const labelled = { measure: what.id, split_by: trait.id, status: "exploratory" };
  return (
    <>
      {arm && (
        <ChartCard
          title={`Effect on ${what.title}, by ${trait.title}`}
          caption={`“${arm.title}” minus “${versus!.title}”, with 95% intervals from paired replicates. ${caption}`}
          legend={[]}
          rows={effects.map(({ group, effect, agentsPerRun }) => ({
            ...labelled,
            arm: arm.id,
            group,
            ...effect,
            agents_per_run: agentsPerRun,
          }))}
          columns={[
            words("group", trait.title),
            change("estimate", "Effect", what.unit),
            limits(what.unit, difference),
            whole("agents_per_run", "Agents a run"),
          ]}
          controls={
            treated.length > 1 && (
              <Select
                label="Arm"
                value={arm.id}
                options={treated.map(({ id, title }) => [id, title])}
                onChange={setPicked}
                sx={{ width: 240 }}
              />
            )
          }
        >
          <Forest
            rows={effects.map(({ group, effect, agentsPerRun }) => ({
              ...effect!,
              label: group,
              colour: legend[results.arms.indexOf(arm)]!.colour,
              note: `${plural(Math.round(agentsPerRun), "agent")} a run`,
            }))}
            unit={what.unit}
            axisTitle="Effect"
          />
        </ChartCard>
      )}
      <ChartCard
        title={`Mean of ${what.title}, by ${trait.title}`}
        caption={hasIntervals ? `Whiskers are 95% intervals over replicates. ${caption}` : caption}
        legend={legend}
        rows={data.rows.map(({ arm: id, group, mean }) => ({ ...labelled, arm: id, group, ...mean }))}
        columns={[
          words("group", trait.title),
          armColumn(results),
          amount("estimate", "Mean", what.unit),
          limits(what.unit),
        ]}
      >
        <ArmBars
          isWide
          categories={Array.from(
            Map.groupBy(data.rows, ({ group }) => group),
            ([label, rows]) => ({
              label,
              bars: results.arms.map(({ id }) => rows.find((row) => row.arm === id)?.mean),
            }),
          )}
          series={legend}
          titles={{ across: trait.title, up: "Mean" }}
          unit={what.unit}
          isSigned={data.rows.some(({ mean }) => mean.estimate! < 0)}
        />
      </ChartCard>
    </>
  );
}

export function SubgroupsTab({ status, results }: { status: Status; results: Results }) {
  const finished = status.runs.filter((run) => run.status === "done");
  const { data: choices, error } = useEngine(
    "subgroupChoices",
    { run: finished[0]?.id ?? "" },
    { enabled: finished.length > 0 },
  );
  const [picked, setPicked] = useState({ what: "", trait: "" });
  if (finished.length === 0) return <Hint>Subgroups can be compared once a run has finished.</Hint>;
  if (!choices) return <Waiting error={error} />;
  const { measures, traits } = choices;
  const what = measures.find(({ id }) => id === picked.what) ?? measures[0];
  const trait =
    traits.find(({ id }) => id === picked.trait) ?? traits.find(({ isLabelled }) => isLabelled) ?? traits[0];
  if (!what || !trait)
    return <Hint>This needs a trait to split by, and a state or a survey's answer to measure.</Hint>;
  const optionsOf = (all: Named[]) => all.map(({ id, title }): [string, string] => [id, title]);
  return (
    <>
      <Exploratory />
      <Row wrap>
        <Select
          label="Measure"
          value={what.id}
          options={optionsOf(measures)}
          onChange={(id) => setPicked({ ...picked, what: id })}
          sx={{ width: 340 }}
        />
        <Select
          label="Split by"
          value={trait.id}
          options={optionsOf(traits)}
          onChange={(id) => setPicked({ ...picked, trait: id })}
          sx={{ width: 240 }}
        />
      </Row>
      <Subgroups results={results} what={what} trait={trait} version={status.status} />
    </>
  );
}
