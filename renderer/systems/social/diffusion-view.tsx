import { Alert } from "@mui/material";
import { useState } from "react";
import { partId } from "../../../engine/api/shared.ts";
import { measure } from "../../app/format.ts";
import { MetricChart } from "../../charts/metric-chart.tsx";
import { PartsChart } from "../../charts/parts-chart.tsx";
import { ArmName } from "../../study/arm-name.tsx";
import { partName, partsOf, provenance, type Results } from "../../study/results.ts";
import { Columns, Hint, Section } from "../../widgets/layout.tsx";
import { PlainTable } from "../../widgets/plain-table.tsx";
import { Select } from "../../widgets/select.tsx";

const IN_THE_TABLE = ["reach", "delay", "reproduction", "depth", "breadth", "passedOn", "keptQuiet"];
const OVER_TIME = ["reach", "speed", "reproduction", "depth", "breadth"];

export function DiffusionView({ results }: { results: Results }) {
  const metric = (name: string) => results.metrics.find(({ id }) => id === `social.${name}`)!;
  const stories = partsOf(results, metric("reach"));
  const [picked, setPicked] = useState<string>();
  const story = stories.find((each) => each === picked) ?? stories[0];
  const last = (arm: Results["arms"][number], name: string, part: string) =>
    arm.series[partId(metric(name).id, part)]?.at(-1)?.estimate ?? null;
  const happens = (name: string) =>
    results.arms.some((arm) => partsOf(results, metric(name)).some((part) => last(arm, name, part)));
  const hasRefusals = happens("refusals");
  const columns = hasRefusals ? [...IN_THE_TABLE, "refusals"] : IN_THE_TABLE;
  const overTime = story
    ? OVER_TIME.map((name) => partId(metric(name).id, story)).toSpliced(1, 0, "social.intensity")
    : ["social.exposures", "social.strength"];
  return (
    <>
      {hasRefusals && (
        <Alert severity="warning">
          The model refused to write a story for some agents who had chosen to pass it on, which lowers its
          reach. The Cascade tab shows what it wrote.
        </Alert>
      )}
      {story && (
        <Section
          title="Diffusion at the end"
          actions={
            stories.length > 1 && (
              <Select
                label="Story"
                value={story}
                options={stories.map((each) => [each, partName(results, partId(metric("reach").id, each))])}
                onChange={setPicked}
                sx={{ width: 190 }}
              />
            )
          }
        >
          <PlainTable
            label="Diffusion at the end"
            headings={[
              "Arm",
              ...columns.map((name) => metric(name).title + (name === "delay" ? " (hours)" : "")),
            ]}
            wordColumns={1}
            rows={results.arms.map((arm) => [
              <ArmName key="arm" results={results} arm={arm.id} />,
              ...columns.map((name) => measure(last(arm, name, story), metric(name).unit)),
            ])}
          />
          <Hint>
            Means over replicates. The columns from “{metric("breadth").title}” on count agents.{" "}
            {provenance(results)}
          </Hint>
        </Section>
      )}
      <Columns minWidth={480}>
        {overTime.map((id) => (
          <MetricChart key={id} results={results} initial={id} />
        ))}
        {["moderation", "activity"].filter(happens).map((name) => (
          <PartsChart key={name} results={results} metric={metric(name)} />
        ))}
      </Columns>
    </>
  );
}
