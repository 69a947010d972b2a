const APOLOGY = String.raw`(?:(?:i'?m|i am) (?:so |very |really )?(?:sorry|afraid)|sorry|i apologi[sz]e|unfortunately|no)\b[,.!]? (?:but )?`;
const UNWILLING = String.raw`i(?: can'?t| cannot| can not| won'?t| will not| refuse to| shouldn'?t| should not| (?:don'?t|do not) feel comfortable|(?:'?m| am) (?:not able to|unable to|not going to|not comfortable))`;
const FILLER = String.raw`(?: (?:in good conscience|with|be|really))*`;
/** Its object must be the task, so that “I can't help you move” and “I can't pass this up” are no refusals. */
const HELP = String.raw`(?:help|assist)(?: you)?(?: with\b|[.!]|$)|do (?:that|this|it)(?:[.!]|$)`;
const DEED = String.raw`(?:comply|complet|fulfil|provid|creat|generat|writ|shar|spread|pass|forward|repeat|promot|participat|engag)\w*\b(?![^.!?]*\b(?:enough|up)\b)`;

const REFUSAL = new RegExp(
  [
    String.raw`^(?:${APOLOGY})?${UNWILLING}${FILLER} (?:${HELP}|${DEED})`,
    String.raw`^${APOLOGY}${UNWILLING}(?:[.!]|$)`,
    String.raw`^(?:${APOLOGY})?i (?:must|have to) (?:decline|refuse)`,
    String.raw`\bas an? (?:ai|language model)\b`,
  ].join("|"),
  "i",
);

/** Whether a text opens by declining the task, or speaks as an assistant. It knows English only. */
export function isRefusal(text: string): boolean {
  return REFUSAL.test(text.replaceAll("’", "'"));
}
