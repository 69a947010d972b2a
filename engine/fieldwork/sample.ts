import type { OpenRun } from "../analysis/open-run.ts";
import { InputError } from "../errors.ts";
import { Random } from "../kernel/random.ts";
import { targetsOf } from "../kernel/timeline.ts";
import { parseStudy } from "../study/design/check.ts";
import { withWave } from "../study/design/waves.ts";
import type { Parameters } from "../systems/survey/system.ts";
import type { Facilities } from "./facilities.ts";

/** What is asked where only the audience is to be checked. */
const ANY_QUESTIONNAIRE = { id: "any", items: [{ id: "any", type: "text" }] };

export interface SampleRequest {
  time?: number;
  who?: unknown;
  share?: unknown;
  questionnaire?: unknown;
}

/** Checks an audience and a questionnaire as a wave of the run's study would be, and draws the respondents. */
export function drawSample({ catalogue }: Facilities, open: OpenRun, request: SampleRequest) {
  open.requireIndividuals();
  open.requireHistory();
  const { header } = open.stage;
  const { who, share, questionnaire = ANY_QUESTIONNAIRE } = request;
  const time = open.moment(request.time);
  const study = parseStudy(withWave(header.study, questionnaire, { who, share }), catalogue);
  const entry = study.timeline.at(-1)!;
  const society = open.societyAt(time);
  const trait = (purpose: string, agent: number) => new Random(header.seed, purpose, agent);
  const agents = targetsOf(entry, { ...society, trait }, { isMeasurement: true });
  if (agents.length === 0) throw new InputError("nobody-to-ask", "No agent is in that group at that moment.");
  const checked = (study.systems.survey as Parameters).questionnaires[0]!;
  return { agents, society, time, who: entry.who, share: entry.share, questionnaire: checked };
}
