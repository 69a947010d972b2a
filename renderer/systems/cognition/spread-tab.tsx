import { useState } from "react";
import { useEngine } from "../../api/queries.ts";
import { count } from "../../app/format.ts";
import { ChartCard } from "../../charts/chart-card.tsx";
import { timeColumn, words } from "../../charts/columns.tsx";
import { RunPicker, useRunChoice } from "../../study/run-picker.tsx";
import { Hint, Row, Waiting } from "../../widgets/layout.tsx";
import { Select } from "../../widgets/select.tsx";
import type { SystemTabProps } from "../views.ts";
import { fateOf, FATES, HOW, InvitationTree } from "./invitation-tree.tsx";

export function SpreadTab({ status, results, chosen, onChoose, version }: SystemTabProps) {
  const choice = useRunChoice(status, chosen?.run);
  const [picked, setPicked] = useState<string>();
  const { run } = choice;
  const { data, error } = useEngine(
    "spread",
    { run: run?.id ?? "" },
    { enabled: run !== undefined, version },
  );
  if (run === undefined) return <Hint>This appears when the first run has begun.</Hint>;
  if (!data || error) return <Waiting error={error} />;

  const fact = data.facts.find((each) => each.fact === picked) ?? data.facts[0];
  const pickers = (
    <Row wrap>
      <RunPicker {...choice} run={run} results={results} />
      {fact && (
        <Select
          label="Fact"
          value={fact.fact}
          options={data.facts.map((each) => [each.fact, `${each.title} (${each.fact})`])}
          onChange={setPicked}
          sx={{ minWidth: 200 }}
        />
      )}
    </Row>
  );
  if (fact === undefined) {
    return (
      <>
        {pickers}
        <Hint>
          No fact has reached anyone in this run. To start one, add “Tell them something” to the timeline, or
          plant a goal to host a gathering.
        </Hint>
      </>
    );
  }
  const { hearers, reached, title } = fact;
  const names = new Map(hearers.map(({ agent, name }) => [agent, name]));
  const open = (agent: number) => onChoose({ run: run.id, agent });
  const arm = results.arms.find(({ id }) => id === run.arm)!;
  const fates = new Set(hearers.map(fateOf));
  return (
    <>
      {pickers}
      <ChartCard
        title={`Who told whom about ${title}`}
        caption={
          `It reached ${count(reached)} of ${count(data.agents)} agents${reached > hearers.length ? `, of whom these are the first ${hearers.length}` : ""}. ` +
          `Each dot is the moment at which someone first knew, and its line leads back to whoever told them. The table says where. ${arm.title}, replicate ${run.replicate}; decisions by ${arm.mind}.`
        }
        legend={Object.entries(FATES).flatMap(([fate, item]) =>
          fates.has(fate as keyof typeof FATES) ? item : [],
        )}
        rows={hearers.map((hearer) => ({ ...hearer, companions: hearer.companions.join("; ") }))}
        columns={[
          { ...words("name", "Agent"), open: ({ agent }) => open(agent) },
          { heading: "From", cell: ({ from, how }) => names.get(from ?? -1) ?? HOW[how] },
          timeColumn(data.latestTime),
          { heading: "Where", cell: ({ place }) => (place === "home" ? "their own home" : (place ?? "–")) },
          { heading: "Outcome", cell: (hearer) => FATES[fateOf(hearer)].label },
          { heading: "Agreed to go with", cell: ({ companions }) => companions || "–" },
        ]}
      >
        <InvitationTree
          hearers={hearers}
          endTime={data.latestTime}
          chosen={chosen?.run === run.id ? chosen.agent : undefined}
          onChoose={open}
        />
      </ChartCard>
    </>
  );
}
