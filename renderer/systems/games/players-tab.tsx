import { useState } from "react";
import type { Input } from "../../../engine/api/shared.ts";
import { useEngine } from "../../api/queries.ts";
import { count, percent } from "../../app/format.ts";
import { ArmBars } from "../../charts/arm-bars.tsx";
import { ChartCard } from "../../charts/chart-card.tsx";
import { amount, armColumn, limits, whole, words } from "../../charts/columns.tsx";
import { ArmName } from "../../study/arm-name.tsx";
import {
  armLegend,
  finishedRunsOf,
  measuredOf,
  provenance,
  settingsOf,
  type Results,
} from "../../study/results.ts";
import { Columns, Hint, Row, Section, Waiting } from "../../widgets/layout.tsx";
import { PlainTable } from "../../widgets/plain-table.tsx";
import { Select } from "../../widgets/select.tsx";
import type { SystemTabProps } from "../views.ts";
import type { GameSettings } from "./games-view.tsx";
import { GrowthChart, type Plays } from "./growth-chart.tsx";

type Move = Input<"plays">["move"];
const MOVES: Move[] = ["sent", "returned", "refused"];
const PERCENTS = Array.from({ length: 11 }, (_, tenths) => 10 * tenths);

interface Props {
  results: Results;
  plays: Plays;
  title: string;
  subject: string;
}

const cellsOf = ({ groups, arms }: Plays) =>
  groups.flatMap((group, index) => arms.map(({ arm, byGroup }) => ({ group, arm, ...byGroup[index]! })));

function GroupChart({ results, plays, title, subject }: Props) {
  const categories = plays.groups.map((label, index) => ({
    label,
    bars: results.arms.map(({ id }) => plays.arms.find(({ arm }) => arm === id)?.byGroup[index]),
  }));
  const rows = cellsOf(plays).map(({ counts, ...cell }) => ({
    ...cell,
    ...Object.fromEntries(PERCENTS.map((share, tenths) => [`moves_at_${share}`, counts[tenths]])),
  }));
  const isRules = results.arms.some(({ mind }) => mind === "rules");
  const caption = [
    "Exploratory, by the attribute of whoever made the move. Whiskers are 95% intervals from replicates.",
    plays.groupsLeftOut > 0 && `${plays.groupsLeftOut} more groups are left out.`,
    isRules && "Rules do not look at attributes, so their groups differ only by chance.",
    provenance(results),
  ];
  return (
    <ChartCard
      title={`${title} by ${subject.toLowerCase()}`}
      caption={caption.filter(Boolean).join(" ")}
      legend={armLegend(results)}
      rows={rows}
      columns={[
        words("group", subject),
        armColumn(results),
        amount("estimate", title, "share"),
        limits("share"),
        whole("moves", "Moves"),
      ]}
    >
      <ArmBars
        categories={categories}
        series={armLegend(results)}
        titles={{ across: subject, up: title }}
        unit="share"
      />
    </ChartCard>
  );
}

function Distributions({ results, plays, title, subject }: Props) {
  return (
    <Section
      title="Distribution in each group"
      subtitle={`The share of a group's moves at each size, where 50% means that half was ${title.toLowerCase()}.`}
    >
      <PlainTable
        label="Distribution in each group"
        headings={[subject, "Arm", "Moves", ...PERCENTS.map((share) => `${share}%`)]}
        wordColumns={2}
        rows={cellsOf(plays).map(({ group, arm, moves, counts }) => [
          group,
          <ArmName key="arm" results={results} arm={arm} />,
          count(moves),
          ...counts.map((made) => (made > 0 ? percent(made / moves).replace(/^0%/, "<1%") : "–")),
        ])}
      />
    </Section>
  );
}

export function PlayersTab({ results }: SystemTabProps) {
  const { id: study, withTouched } = results;
  const subjects = useEngine("checkStudy", { document: results.study }).data?.names?.subject.filter(
    ([id]) => !id.startsWith("games."),
  );
  const [move, setMove] = useState<Move>("sent");
  const [picked, setPicked] = useState<string>();
  const [round, setRound] = useState("");
  const [by = "", subject = ""] =
    subjects?.find(([id, name]) => (picked ? id === picked : /educ/i.test(name))) ?? subjects?.[0] ?? [];
  const query = { study, move, by, round: round === "" ? undefined : Number(round), withTouched };
  const { data: plays, error } = useEngine("plays", query, {
    enabled: by !== "",
    version: finishedRunsOf(results),
  });
  if (!plays || error) return <Waiting error={error} />;
  if (plays.arms.length === 0) return <Hint>The players' moves appear when the first run has finished.</Hint>;

  const moves = measuredOf(results, "games", MOVES).map(({ id, title }): [string, string] => [
    id.slice("games.".length),
    title,
  ]);
  const rounds = Math.max(...settingsOf<GameSettings>(results, "games").map((settings) => settings.rounds));
  const shown = { results, plays, subject, title: moves.find(([id]) => id === move)?.[1] ?? "" };
  return (
    <>
      <Row wrap>
        <Select
          label="Move"
          value={move}
          options={moves}
          onChange={(next) => setMove(next as Move)}
          sx={{ width: 150 }}
        />
        <Select label="Split by" value={by} options={subjects!} onChange={setPicked} sx={{ width: 240 }} />
        {rounds > 1 && (
          <Select
            label="Round"
            value={round}
            options={[
              ["", "All"],
              ...Array.from({ length: rounds }, (_, index): [string, string] => [
                String(index + 1),
                String(index + 1),
              ]),
            ]}
            onChange={setRound}
            sx={{ width: 100 }}
          />
        )}
      </Row>
      <Columns minWidth={480}>
        <GroupChart {...shown} />
        <GrowthChart {...shown} />
      </Columns>
      {move !== "refused" && <Distributions {...shown} />}
    </>
  );
}
