import type { Section } from "../../fitness/findings.ts";
import type { Size } from "../../fitness/probe.ts";
import type { FitnessReport } from "../../fitness/report.ts";
import { onInterrupt, showProgress, type Session } from "./session.ts";

function describeSection({ title, figures }: Section): string {
  const lines = figures.flatMap(({ title: name, shown, answers, grade, meaning }) => {
    const parts = [
      shown.interval === "" ? shown.estimate : `${shown.estimate} (95% interval ${shown.interval})`,
      answers === 1 ? "1 answer" : `${answers} answers`,
      ...(shown.people === "" ? [] : [`people ${shown.people}`]),
      ...(grade === null ? [] : [grade]),
    ];
    return [`  ${name}: ${parts.join(", ")}`, `    ${meaning}`];
  });
  return [title, ...lines].join("\n");
}

export function describeFitness(report: FitnessReport): string {
  const { model, size, calls, seconds } = report;
  return [
    [report.headline, ...report.reasons.map((reason) => `- ${reason}`), report.advice].join("\n"),
    ...report.sections.map(describeSection),
    report.notes.join("\n"),
    `A ${size} check of ${calls} calls took ${Math.round(seconds)} s on ${model.device}.\nSHA-256 ${model.sha256}`,
  ].join("\n\n");
}

async function waitFor({ engine, api }: Session, reference: string, size: Size): Promise<FitnessReport> {
  using _interrupt = onInterrupt(() => void api("stopModelCheck", {}));
  using _progress = showProgress(async () => {
    const going = engine.checks.progress;
    return going === null ? "" : `${going.step}: ${going.calls} of up to ${going.mostCalls} calls`;
  });
  return await api("checkModel", { reference, size });
}

/** A model that is found unfit is a result, and no failure of the command. */
export async function checkModel(session: Session, reference: string, size: Size): Promise<void> {
  const report = await waitFor(session, reference, size);
  const { report: kept } = await session.api("modelCheck", { reference });
  if (kept !== null && kept.size !== size)
    console.error("The workspace keeps this model's full check, and not this quick one.");
  session.print({ json: report, text: describeFitness(report) });
}
