import { useState } from "react";
import { FORMS } from "../../../engine/api/shared.ts";
import { count, moment } from "../../app/format.ts";
import { ChartCard } from "../../charts/chart-card.tsx";
import { whole, words } from "../../charts/columns.tsx";
import { RunPicker, useRunChoice } from "../../study/run-picker.tsx";
import { Columns, Hint, Row, Section, Waiting } from "../../widgets/layout.tsx";
import { NameLink } from "../../widgets/name-link.tsx";
import { usePages } from "../../widgets/pages.tsx";
import { PlainTable } from "../../widgets/plain-table.tsx";
import { Select } from "../../widgets/select.tsx";
import type { SystemTabProps } from "../views.ts";
import { CascadeTree } from "./cascade-tree.tsx";
import { fateOf, FATES, hasPlatform, nameOf, useStories, type Hearer } from "./stories.ts";

/** More than a tree can show. The tables and the export have them all. */
const MOST_IN_THE_TREE = 1500;
const ROWS_A_PAGE = 8;

function chainTo(hearers: Hearer[], agent: number | undefined): Hearer[] {
  const byAgent = new Map(hearers.map((hearer) => [hearer.agent, hearer]));
  const chain: Hearer[] = [];
  for (let link = byAgent.get(agent ?? -1); link; link = byAgent.get(link.from ?? -1)) chain.unshift(link);
  return chain;
}

interface ListProps {
  title: string;
  subtitle?: string;
  hearers: Hearer[];
  /** The last column's heading, and its cell. */
  last: [string, (hearer: Hearer) => string];
  onChoose: (agent: number) => void;
}

function HearerList({ title, subtitle, hearers, last: [heading, cellOf], onChoose }: ListProps) {
  const { page, pager } = usePages(ROWS_A_PAGE, `${title} ${hearers.length}`);
  return (
    <Section title={title} subtitle={subtitle}>
      <PlainTable
        label={title}
        headings={["Agent", "Heard", "By", heading]}
        wordColumns={4}
        rows={hearers.slice(page.offset, page.offset + page.limit).map((hearer) => [
          <NameLink key="name" onClick={() => onChoose(hearer.agent)}>
            {hearer.name}
          </NameLink>,
          moment(hearer.time),
          hearer.form === null ? "Seed" : FORMS[hearer.form],
          cellOf(hearer),
        ])}
      />
      {pager(hearers.length)}
    </Section>
  );
}

export function CascadeTab({ status, results, chosen, onChoose, version }: SystemTabProps) {
  const choice = useRunChoice({ runs: status.runs.filter((run) => hasPlatform(results, run)) }, chosen?.run);
  const [picked, setPicked] = useState<string>();
  const { run } = choice;
  const { data, error, stories } = useStories(run, results, version);
  if (run === undefined) return <Hint>This appears when the first run has begun.</Hint>;
  if (!data || error) return <Waiting error={error} />;

  const story = stories.find((each) => each.story === picked) ?? stories[0];
  const { hearers = [] } = story ?? {};
  const open = (agent: number) => onChoose({ run: run.id, agent });
  const chain = chainTo(hearers, chosen?.run === run.id ? chosen.agent : undefined);
  const names = new Map(hearers.map(({ agent, name }) => [agent, name]));
  const refusals = hearers.filter(({ fate }) => fate === "refused");
  const arm = results.arms.find(({ id }) => id === run.arm)!;
  const fates = new Set<string>(hearers.map((hearer) => fateOf(hearer)));
  return (
    <>
      <Row wrap>
        <RunPicker {...choice} run={run} results={results} />
        {story && (
          <Select
            label="Story"
            value={story.story}
            options={stories.map((each) => [each.story, nameOf(each, stories)])}
            onChange={setPicked}
            sx={{ minWidth: 200 }}
          />
        )}
      </Row>
      {!story && (
        <Hint>
          No story has been released in this run. To start one, add “Release a story” to the timeline.
        </Hint>
      )}
      {story && (
        <>
          <ChartCard
            title={`How ${nameOf(story, stories)} spread`}
            caption={
              `“${story.text}” It reached ${count(hearers.length)} of ${count(data.agents)} agents${hearers.length > MOST_IN_THE_TREE ? `, of whom these are the first ${count(MOST_IN_THE_TREE)}` : ""}. ` +
              `Each dot is an agent, and its line leads back to whoever they first had it from. ${arm.title}, replicate ${run.replicate}; decisions by ${arm.mind}.`
            }
            legend={Object.entries(FATES).flatMap(([fate, item]) => (fates.has(fate) ? item : []))}
            rows={hearers}
            columns={[
              { ...words("name", "Agent"), open: ({ agent }) => open(agent) },
              { heading: "From", cell: ({ from }) => names.get(from ?? -1) ?? "–" },
              { heading: "Heard", cell: ({ time }) => moment(time) },
              { heading: "Then", cell: (hearer) => FATES[fateOf(hearer)].label },
              whole("depth", "Tellings from a seed"),
              whole("told", "First to tell"),
            ]}
          >
            <CascadeTree
              hearers={hearers.slice(0, MOST_IN_THE_TREE)}
              chain={chain.map(({ agent }) => agent)}
              onChoose={open}
            />
          </ChartCard>
          <Columns minWidth={440}>
            {chain.length > 0 && (
              <HearerList
                title={`How it reached ${chain.at(-1)!.name}`}
                hearers={chain}
                last={[
                  "Then",
                  (hearer) => FATES[hearer.fate].label + (hearer.words && `: “${hearer.words}”`),
                ]}
                onChoose={open}
              />
            )}
            <HearerList
              title="Who spread it furthest"
              subtitle="Click a name or a dot to follow the chain to that agent, and to interview them."
              hearers={hearers.toSorted((a, b) => b.told - a.told)}
              last={["First to tell", ({ told }) => count(told)]}
              onChoose={open}
            />
            {refusals.length > 0 && (
              <HearerList
                title="The model's refusals"
                subtitle="These agents chose to pass it on, and the model would not write it. Nothing was sent."
                hearers={refusals}
                last={["It wrote", (hearer) => `“${hearer.words}”`]}
                onChoose={open}
              />
            )}
          </Columns>
        </>
      )}
    </>
  );
}
