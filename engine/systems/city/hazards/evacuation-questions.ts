import { z } from "zod";
import type { ChoiceQuestion } from "../../../kernel/question.ts";
import { pull } from "../life/gravity.ts";
import { distanceInWords, situation } from "../life/questions.ts";
import type { Parameters } from "../parameters.ts";

/** Few would walk out of town if a shelter is as near. */
const EXIT_APPEAL_WITH_NO_CAR = 0.1;

const order = z.object({
  ...situation,
  text: z.string().describe("The order's wording"),
  urgency: z.number().describe("The chance of leaving that the study states for the order"),
  hoursLeft: z.number().describe("Until the danger is expected"),
  hasCar: z.boolean(),
  leavingShare: z.number().describe("The share of the zone's households that are leaving or gone"),
});

export const leaveOrStay: ChoiceQuestion<z.output<typeof order>, Parameters> = {
  id: "city.leave",
  title: "Leave or stay?",
  form: "choice",
  features: order,
  prompt:
    'It is {{moment}}, and the weather is {{weather}}. Your home is under this order: "{{text}}" The danger is expected in about ' +
    "{{hours}} hours. Your household has {{car}} car, and {{neighbours}}% of your neighbours are leaving. What should your household do?",
  words: ({ moment, weather, text, hoursLeft, hasCar, leavingShare }) => ({
    moment,
    weather,
    text,
    hours: String(Math.ceil(hoursLeft)),
    car: hasCar ? "a" : "no",
    neighbours: String(10 * Math.round(10 * leavingShare)),
  }),
  options: () => ["Leave now", "Wait and see", "Stay, whatever happens"],
  ruleInWords:
    "Vote to leave with the chance stated for the order, more as neighbours go or the weather worsens, and less with no car.",
  rule({ urgency, severity, hasCar, leavingShare }, { evacuation }) {
    const doubt = (1 - urgency) * (1 - evacuation.neighbourWeight * leavingShare) * (1 - severity);
    const leave = (1 - doubt) * (hasCar ? 1 : evacuation.noCarFactor);
    return [leave, (1 - leave) * (1 - evacuation.refusalShare), (1 - leave) * evacuation.refusalShare];
  },
};

const refuges = z.object({
  hasCar: z.boolean(),
  refuges: z.array(z.object({ name: z.string(), isExit: z.boolean(), metres: z.number() })),
});

export const whichRefuge: ChoiceQuestion<z.output<typeof refuges>, Parameters> = {
  id: "city.refuge",
  title: "Where to flee?",
  form: "choice",
  features: refuges,
  prompt: "Your household is ready to leave, and has {{car}} car. Where do you go?",
  words: ({ hasCar }) => ({ car: hasCar ? "a" : "no" }),
  options: (features) =>
    features.refuges.map(
      ({ name, isExit, metres }) =>
        `${isExit ? "Out of town by" : "The shelter at"} ${name}, ${distanceInWords(metres)} away`,
    ),
  ruleInWords: "Prefer near refuges, by the gravity model. With no car, prefer shelters to exits.",
  rule: (features, { plans }) =>
    features.refuges.map(({ isExit, metres }) =>
      pull(isExit && !features.hasCar ? EXIT_APPEAL_WITH_NO_CAR : 1, metres, plans.distanceDecay),
    ),
};
