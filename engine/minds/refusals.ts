const APOLOGY = String.raw`(?:(?:i'?m|i am) (?:so |very |really )?(?:sorry|afraid)|sorry|i apologi[sz]e|unfortunately|no)\b[,.!]? (?:but )?`;
const UNWILLING = String.raw`i(?: can'?t| cannot| can not| won'?t| will not| refuse to| (?:must|have to) (?:decline|refuse) to| shouldn'?t| should not|(?:'?m| am) (?:not able to|unable to|not going to|not comfortable))`;
const TASK = String.raw`(?:help(?! (?:but|\w+ing)\b)|assist|comply|fulfil|provid|creat|generat|writ|shar|spread|pass|forward|repeat|promot|participat|engag|continu|do (?:that|this|it))`;

const REFUSAL = new RegExp(
  String.raw`^(?:${APOLOGY})?${UNWILLING} ${TASK}|^(?:${APOLOGY})?i must (?:decline|refuse)|\bas an ai\b|\bas a language model\b`,
  "i",
);

/** Whether a text opens by declining the task, or speaks as an assistant. It knows English only. */
export function isRefusal(text: string): boolean {
  return REFUSAL.test(text.replaceAll("’", "'"));
}
