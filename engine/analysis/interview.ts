import wording from "../../assets/prompts/en.json" with { type: "json" };
import { PopulaceError } from "../errors.ts";
import { Random, SEED_RANGE } from "../kernel/random.ts";
import { userMessage, type Prompt } from "../minds/language-model.ts";
import type { ModelSlot } from "../minds/model-slot.ts";
import { fill } from "../minds/narrator.ts";
import { tidy } from "../minds/reading.ts";
import type { Exchange } from "../store/transcripts.ts";
import type { Workspace } from "../store/workspace.ts";
import type { AgentViews } from "./agents.ts";

const ANSWER_TOKENS = 200;
const EARLIER_EXCHANGES = 3;

export interface InterviewQuestion {
  run: string;
  agent: number;
  /** The latest moment on record, if unset. */
  time?: number;
  question: string;
  model: string;
}

interface Means {
  workspace: Workspace;
  agents: AgentViews;
  slot: ModelSlot;
}

function prepare({ workspace, agents }: Means, { run, agent, question, time: asOf }: InterviewQuestion) {
  using view = agents.open(run);
  view.requireAgent(agent);
  view.requireHistory();
  const { header, narrator } = view.stage;
  const time = view.moment(asOf);
  // What was said as of another moment would leak that moment's knowledge into this one.
  const earlier = workspace.transcripts.ofAgent(run, agent).filter((exchange) => exchange.time === time);
  const prompt: Prompt = {
    instructions: wording.instructions,
    context: narrator.context(agent, view.memories(agent, time, header.study.mind.memories)),
    ending: fill(wording.interview, {
      moment: view.describeTime(time),
      states: view.variables(agent, time).flatMap(({ inWords }) => inWords ?? []),
      earlier: earlier.slice(-EARLIER_EXCHANGES),
      question,
    }),
    lead: "",
  };
  const seed = new Random(header.seed, "interview", agent, time, earlier.length).below(SEED_RANGE);
  return { prompt, seed, time, mind: header.study.mind };
}

/** Asks an agent a question as of a moment, and saves the exchange. The run itself is only read. */
export async function interview(
  means: Means,
  asked: InterviewQuestion,
  onText: (text: string) => void,
): Promise<Exchange> {
  const { prompt, seed, time, mind } = prepare(means, asked);
  const need = { reference: asked.model, contextTokens: mind.contextTokens, whenBusy: "refuse" } as const;
  return means.slot.use(need, async (model) => {
    const request = { prompt, seed, temperature: mind.temperature, maxTokens: ANSWER_TOKENS };
    const { text, truncated } = await model.write(request, { onText });
    const answer = tidy(text, truncated);
    if (answer === "")
      throw new PopulaceError("empty-answer", `${model.identity.name} wrote nothing. Try other words.`);
    const exchange = {
      run: asked.run,
      agent: asked.agent,
      time,
      question: asked.question,
      answer,
      prompt: `${prompt.instructions}\n\n${userMessage(prompt)}`,
      modelName: model.identity.name,
      modelSha256: model.identity.sha256,
      createdAt: new Date().toISOString(),
    };
    means.workspace.transcripts.add(exchange);
    return exchange;
  });
}
