import { InputError, PopulaceError } from "../errors.ts";
import { interview } from "../fieldwork/interview.ts";
import type { RoundRows } from "../fieldwork/orders.ts";
import { surveyJob } from "../fieldwork/survey-job.ts";
import { modelOf, resolveArm } from "../study/design/arms.ts";
import { count } from "../wording.ts";
import type { BridgeMeans } from "./means.ts";
import type { RequestOf } from "./requests.ts";

/** Far fewer than the app allows, since nobody here has seen the request. */
const MOST_ANSWERS = { rules: 50_000, model: 1000 };
const LISTED_CHARACTERS = 32_000;

type Response = RoundRows["response"];

function ownModel({ workspace }: BridgeMeans, run: string): string | null {
  const { study, arm } = workspace.run(run);
  return modelOf(resolveArm(workspace.study(study).document, arm));
}

/** `chosen` is the user's choice for the bridge, and may be empty. */
async function modelFor(means: BridgeMeans, run: string, chosen: string): Promise<string> {
  const reference = chosen || ownModel(means, run);
  if (reference === null)
    throw new InputError(
      "no-model",
      "Rules made this run, and the bridge has been given no model to answer with.",
    );
  await means.models.check(reference);
  return reference;
}

export async function answerInterview(means: BridgeMeans, request: RequestOf<"interview">, chosen: string) {
  const { run, agent, question, time } = request;
  const model = await modelFor(means, run, chosen);
  const exchange = await interview(means, { run, agent, question, time, model }, () => undefined);
  return { agent, time: exchange.time, answer: exchange.answer, mind: exchange.modelName };
}

/** By question, how many gave each code. */
function tally(responses: Response[]) {
  const counts: Record<string, Record<number, number>> = Object.create(null);
  for (const { key, code } of responses) {
    if (code === null) continue;
    const ofQuestion = (counts[key] ??= {});
    ofQuestion[code] = (ofQuestion[code] ?? 0) + 1;
  }
  return counts;
}

function firstThatFit(responses: Response[]): Response[] {
  let characters = 0;
  const beyond = responses.findIndex(
    (each) => (characters += JSON.stringify(each).length) > LISTED_CHARACTERS,
  );
  return beyond === -1 ? responses : responses.slice(0, beyond);
}

export async function answerSurvey(
  means: BridgeMeans,
  request: RequestOf<"survey">,
  chosen: string,
  signal: AbortSignal,
) {
  const { run, items, agent, share, time, title = `From outside: ${request.id}` } = request;
  if (agent !== undefined && request.who !== undefined)
    throw new InputError("bad-request", "A survey may have agent or who, but not both.");
  const who = agent === undefined ? request.who : { agents: [agent] };
  const kind = request.mind ?? (ownModel(means, run) === null ? "rules" : "model");
  const model = kind === "rules" ? null : await modelFor(means, run, chosen);
  const job = surveyJob(means, {
    run,
    time,
    who,
    share,
    model,
    questionnaire: { id: "outside", title, items },
  });
  if (job.total > MOST_ANSWERS[kind])
    throw new InputError(
      "too-many-answers",
      `That is ${count(job.total)} answers, and a request may have ${count(MOST_ANSWERS[kind])}. Ask a share of the agents.`,
    );

  signal.throwIfAborted();
  const { fieldwork, workspace } = means;
  const mind = model === null ? "rules" : means.modelName(model);
  const round = fieldwork.start(job, mind);
  await fieldwork.ended(round);
  const { state, cause, order } = workspace.rounds.get(round);
  if (state !== "done")
    throw new PopulaceError(
      cause?.code ?? "stopped",
      cause?.message ?? "The survey was stopped in Populace.",
    );
  const responses = workspace.rounds.rows(round, "response");
  const listed = firstThatFit(responses);
  return {
    round,
    time: "time" in order ? order.time : null,
    mind,
    answers: responses.length,
    counts: tally(responses),
    responses: listed,
    omitted: responses.length - listed.length,
  };
}
