import type { OpenRun } from "../analysis/open-run.ts";
import { PopulaceError } from "../errors.ts";
import { Random, SEED_RANGE } from "../kernel/random.ts";
import type { Relevance } from "../kernel/self/relevance.ts";
import type { Self } from "../kernel/self/selves.ts";
import {
  userMessage,
  type CallOptions,
  type LanguageModel,
  type ModelIdentity,
  type Prompt,
} from "../minds/language-model.ts";
import { tidy } from "../minds/reading.ts";
import { fill } from "../minds/prompts/templates.ts";
import type { DrawnOn, Exchange } from "../store/transcripts.ts";
import { relevanceFor, selvesAt, withModel, type Facilities } from "./facilities.ts";

const ANSWER_TOKENS = 200;
const EARLIER_EXCHANGES = 3;

export interface Asked {
  run: string;
  agent: number;
  time: number;
  question: string;
  /** What was asked before in the same sitting. */
  earlier?: Exchange[];
}

export interface Interviewer {
  model: LanguageModel;
  identity: ModelIdentity;
  relevance: Relevance;
}

/** One answer, with the memories that were in its prompt. It is empty if the model wrote nothing. */
export async function ask(
  open: OpenRun,
  self: Self,
  asked: Asked,
  interviewer: Interviewer,
  options?: CallOptions,
): Promise<Exchange> {
  const { earlier = [], ...subject } = asked;
  const { agent, time, question } = subject;
  const { header, narrator, cohort } = open.stage;
  const { phrasing } = narrator;
  const { text: stateOfMind, retrieved } = await narrator.stateOfMind(
    self,
    { time, cue: question, isAboutTheSelf: true },
    interviewer.relevance,
  );
  const prompt: Prompt = {
    instructions: phrasing.instructions,
    context: narrator.context(self),
    ending:
      stateOfMind +
      fill(phrasing.shared.interview, {
        moment: phrasing.say("moment", open.describeTime(time)),
        earlier: earlier.slice(-EARLIER_EXCHANGES),
        question,
      }),
    lead: "",
  };
  const seed = new Random(header.seed, "interview", agent, time, earlier.length).below(SEED_RANGE);
  const request = {
    prompt,
    seed,
    owner: { cohort, agent },
    temperature: header.study.mind.temperature,
    maxTokens: ANSWER_TOKENS,
  };
  const { text, truncated } = await interviewer.model.write(request, options);

  const scores = new Map(
    retrieved.map(({ memory, recency, importance, relevance }) => [
      memory.event,
      { recency, importance, relevance },
    ]),
  );
  const inPrompt = new Set([...scores.keys(), ...self.lasting, ...self.recent.toReversed()]);
  return {
    ...subject,
    answer: tidy(text, truncated),
    prompt: `${prompt.instructions}\n\n${userMessage(prompt)}`,
    memories: Array.from(inPrompt, (event): DrawnOn => ({
      time: event.time,
      text: narrator.memory(event),
      scores: scores.get(event) ?? null,
    })),
    modelName: interviewer.identity.name,
    modelSha256: interviewer.identity.sha256,
    createdAt: new Date().toISOString(),
  };
}

/** Asks an agent a question as of a moment, or the latest on record, and saves the exchange. The run itself is only read. */
export async function interview(
  facilities: Facilities,
  {
    run,
    agent,
    question,
    model: reference,
    time: asOf,
  }: Omit<Asked, "time"> & { time?: number; model: string },
  onText: (text: string) => void,
): Promise<Exchange> {
  using open = facilities.runs.open(run);
  open.requireAgent(agent);
  open.requireHistory();
  const { study } = open.stage.header;
  const time = open.moment(asOf);
  // What was said as of another moment would leak that moment's knowledge into this one.
  const earlier = facilities.workspace.transcripts
    .ofAgent(run, agent)
    .filter((exchange) => exchange.time === time);
  const [self] = (await selvesAt(facilities, open, [agent], time)) as [Self];
  const relevance = await relevanceFor(facilities, study);
  const exchange = await withModel(facilities, { reference, study }, (model, identity) =>
    ask(open, self, { run, agent, time, question, earlier }, { model, identity, relevance }, { onText }),
  );
  if (exchange.answer === "")
    throw new PopulaceError("empty-answer", `${exchange.modelName} wrote nothing. Try other words.`);
  facilities.workspace.transcripts.add(exchange);
  return exchange;
}
