import { Box, Button, TextField } from "@mui/material";
import { useState } from "react";
import { useEngine } from "../../api/queries.ts";
import { capitalized, count, plural } from "../../app/format.ts";
import { RunPicker, useRunChoice, type Run } from "../../study/run-picker.tsx";
import { Hint, Row, Section, Waiting } from "../../widgets/layout.tsx";
import { NameLink } from "../../widgets/name-link.tsx";
import { PlainTable } from "../../widgets/plain-table.tsx";
import type { SystemTabProps } from "../views.ts";
import { StanceName } from "./stances.tsx";

const drawn = (first: number, end: number) => first + Math.floor(Math.random() * (end - first));

function NumberInput({ agents, onOpen }: { agents: number; onOpen: (agent: number) => void }) {
  const [text, setText] = useState("");
  const digits = text.replace(/[\s,]/g, "");
  const isValid = /^\d+$/.test(digits) && Number(digits) < agents;
  return (
    <Box
      component="form"
      sx={{ display: "flex", alignItems: "start", gap: 1 }}
      onSubmit={(event) => {
        event.preventDefault();
        if (isValid) onOpen(Number(digits));
      }}
    >
      <TextField
        label="Agent's number"
        value={text}
        error={digits !== "" && !isValid}
        helperText={`From 0 to ${count(agents - 1)}`}
        onChange={({ target }) => setText(target.value)}
        sx={{ width: 180 }}
      />
      <Button type="submit" variant="contained" disabled={!isValid}>
        Open
      </Button>
    </Box>
  );
}

/** Finds an agent among more than a list could hold. */
export function MembersTab({ status, results, chosen, onChoose, version }: SystemTabProps) {
  const { runs, run, onPick } = useRunChoice(status, chosen?.run);
  const { data: crowd, error } = useEngine(
    "crowd",
    { run: run?.id ?? "" },
    { enabled: run !== undefined, version },
  );
  if (run === undefined) return <Hint>The agents appear when the first run has begun.</Hint>;

  const open = (agent: number) => onChoose({ run: run.id, agent });
  const pick = (next: Run) => {
    onPick(next);
    const sizeOf = ({ arm }: Run) => results.arms.find(({ id }) => id === arm)!.agents;
    const isSamePerson = next.replicate === run.replicate && sizeOf(next) === sizeOf(run);
    onChoose(chosen && isSamePerson ? { ...chosen, run: next.id } : null);
  };
  return (
    <Section
      title="Agents"
      subtitle="Open any agent to see who told them what, or to interview them. They are numbered by their ties, from the most to the fewest."
    >
      <Row wrap>
        <RunPicker runs={runs} results={results} run={run} onPick={pick} />
      </Row>
      {!crowd || error ? (
        <Waiting error={error} />
      ) : (
        <>
          <Box sx={{ display: "flex", alignItems: "start", flexWrap: "wrap", gap: 1 }}>
            <NumberInput agents={crowd.agents} onOpen={open} />
            <Button onClick={() => open(0)}>Biggest hub</Button>
            <Button onClick={() => open(drawn(0, crowd.influencers))}>Random influencer</Button>
            <Button
              disabled={crowd.influencers === crowd.agents}
              onClick={() => open(drawn(crowd.influencers, crowd.agents))}
            >
              Random listener
            </Button>
          </Box>
          <Hint>
            {plural(crowd.agents, "agent")} take turns at playing {plural(crowd.profiles, "person", "people")}{" "}
            drawn from the population. The first {count(crowd.influencers)} are influencers. These are a few,
            from the biggest hub to the margin:
          </Hint>
          <PlainTable
            label="Some agents"
            headings={["Name", "Role", "At the start", "Education", "Income", "Ties", "Number"]}
            wordColumns={5}
            rows={crowd.examples.map(
              ({ agent, name, isInfluencer, startingStance, education, income, ties }) => [
                <NameLink key="name" onClick={() => open(agent)}>
                  {name}
                </NameLink>,
                isInfluencer ? "Influencer" : "Listener",
                <StanceName key="stance" stance={startingStance} />,
                capitalized(education),
                capitalized(income),
                count(ties),
                count(agent),
              ],
            )}
          />
        </>
      )}
    </Section>
  );
}
