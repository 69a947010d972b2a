import { MINUTE } from "../../app/format.ts";
import { MetricCharts } from "../../charts/metric-charts.tsx";
import { settingsOf, type Results } from "../../study/results.ts";
import { Columns } from "../../widgets/layout.tsx";

export interface GameSettings {
  game: string;
  rounds: number;
  roundMinutes: number;
}

const DISTRIBUTIONS = ["sentShares", "returnedShares", "refusedByOffer"];
const BY_ROUND = ["sent", "returned", "refused"];

export function GamesView({ results }: { results: Results }) {
  const settings = settingsOf<GameSettings>(results, "games");
  const isRepeated = settings.some(({ rounds }) => rounds > 1);
  return (
    <Columns minWidth={480}>
      <MetricCharts
        results={results}
        system="games"
        names={[...DISTRIBUTIONS, ...(isRepeated ? BY_ROUND : [])]}
        roundSeconds={Math.round(MINUTE * settings[0]!.roundMinutes)}
      />
    </Columns>
  );
}
