import type { Row, Table } from "../export/tables.ts";

/** A crowd would leave them empty. */
const OF_EACH_AGENT = ["states", "events", "ties"];
const NOT_OF_A_PROFILE = ["household.index", "occupation.modelled"];

/** One row stands for all who play a profile. */
function asProfiles({ name, columns, rows }: Table): Table {
  const kept = Object.entries(columns).filter(([column]) => !NOT_OF_A_PROFILE.includes(column));
  return {
    name,
    columns: {
      ...Object.fromEntries(kept),
      agent:
        "Index of a profile, and of the first agent who plays it. Agent n plays profile n modulo the number of profiles",
      played_by: "How many agents of the crowd play this profile",
    },
    *rows(run) {
      const profiles: Row[] = [...(Array.isArray(rows) ? rows : rows(run))];
      const { agents } = run.header.study.population;
      for (const [profile, row] of profiles.entries())
        yield { ...row, played_by: Math.ceil((agents - profile) / profiles.length) };
    },
  };
}

/** What becomes of a table of the export where the agents are a crowd. */
export function forACrowd(table: Table): Table[] {
  if (OF_EACH_AGENT.includes(table.name)) return [];
  if (table.name === "agents") return [asProfiles(table)];
  if (table.name !== "decisions") return [table];
  const columns = {
    ...table.columns,
    agent: "Index of the profile that was asked",
    answer: "One draw from the probabilities. Each message in the crowd has a draw of its own",
  };
  return [{ ...table, columns }];
}
