import { Template } from "@huggingface/jinja";
import { InputError, messageOf } from "../../errors.ts";

const SYSTEM = "POPULACESYSTEMMESSAGE";
const USER = "POPULACEUSERMESSAGE";
/** Some templates print today's date, which would make the same prompt differ from day to day. */
const FIXED_DATE = "01 Jan 2024";

/** The text that a model's chat template puts around a system message and a user message. */
export interface ChatFrame {
  beforeSystem: string;
  /** `null` where the template has no system role, and the instructions open the user message. */
  beforeUser: string | null;
  beforeReply: string;
}

interface SpecialTokens {
  bos: string;
  eos: string;
}

function render(
  source: string,
  tokens: SpecialTokens,
  messages: { role: string; content: string }[],
): string {
  return new Template(source.replaceAll("strftime_now", "fixed_date")).render({
    messages,
    add_generation_prompt: true,
    enable_thinking: false,
    bos_token: tokens.bos,
    eos_token: tokens.eos,
    fixed_date: () => FIXED_DATE,
  });
}

/** A template that ignores `enable_thinking` and opens a thought gets that thought closed. */
function withoutThinking(beforeReply: string): string {
  return /<think>\s*$/.test(beforeReply) ? `${beforeReply}\n</think>\n\n` : beforeReply;
}

function withSystemRole(source: string, tokens: SpecialTokens): string | null {
  try {
    const messages = [
      { role: "system", content: SYSTEM },
      { role: "user", content: USER },
    ];
    const rendered = render(source, tokens, messages);
    return rendered.includes(SYSTEM) && rendered.indexOf(SYSTEM) < rendered.indexOf(USER) ? rendered : null;
  } catch {
    // Raising an exception is how a template says that it has no system role.
    return null;
  }
}

/**
 * Renders the template once around placeholders. Messages are then tokenized apart from the frame,
 * so that nothing a user or a model writes can become a control token.
 */
export function chatFrameOf(source: string, tokens: SpecialTokens): ChatFrame {
  let rendered: string;
  try {
    rendered = withSystemRole(source, tokens) ?? render(source, tokens, [{ role: "user", content: USER }]);
  } catch (error) {
    throw new InputError("model-unsuitable", `The model's chat template cannot be used: ${messageOf(error)}`);
  }
  const [head, beforeReply] = rendered.split(USER);
  if (beforeReply === undefined) {
    throw new InputError("model-unsuitable", "The model's chat template leaves out the user's message.");
  }
  const [beforeSystem, beforeUser = null] = head!.split(SYSTEM);
  return { beforeSystem: beforeSystem!, beforeUser, beforeReply: withoutThinking(beforeReply) };
}
