import { z } from "zod";
import { KILOMETRE } from "../../../geo/geometry.ts";
import { PLACE_KINDS } from "../../../kernel/city-map.ts";
import type { ChoiceQuestion } from "../../../kernel/question.ts";
import type { Parameters } from "../parameters.ts";
import { ACTIVITIES, ACTIVITY, NEEDS, type Venue } from "./activities.ts";
import { feelingOf, NOTICEABLE } from "./needs.ts";

export const RADII_METRES = [500, 1500, 5000, 15_000];
/** How sharply the rule prefers the radius that suits the agent. */
const RADIUS_FOCUS = 1.5;
/** Appraisals beyond these are put into words. */
const NOTABLE = { low: 0.3, high: 0.7 };

export const situation = {
  moment: z.string().describe("The weekday and time"),
  weather: z.string().describe("The weather in words"),
  severity: z.number().describe("Of the weather, from 0 to 1"),
};
const activity = z.enum(ACTIVITIES);
const hazard = z.number().describe("How dangerous being out seems, from 0 to 1");
const level = z.number();

export function distanceInWords(metres: number): string {
  return metres < 0.95 * KILOMETRE
    ? `${100 * Math.max(1, Math.round(metres / 100))} m`
    : `${Number((metres / KILOMETRE).toFixed(1))} km`;
}

const appraisal = z.object({
  activity,
  attitude: z.number().describe("How much the agent wants it, from 0 to 1"),
  norm: z.number().describe("How much it is expected at this hour, from 0 to 1"),
  control: z.number().describe("How feasible it seems, from 0 to 1"),
  isPressing: z.boolean().describe("Whether it serves the lowest need that presses"),
  isPlanned: z.boolean().describe("Whether the agent's plan has it for this hour"),
});
export type Appraisal = z.output<typeof appraisal>;

function inWords(
  { activity: name, attitude, norm, control, isPlanned }: Appraisal,
  occasion: string,
): string {
  const notes = [
    isPlanned && "as you planned",
    attitude > NOTABLE.high && "you want to",
    norm > NOTABLE.high && "expected of you now",
    norm === 0 && "frowned upon now",
    control < NOTABLE.low && "hard now",
  ].filter(Boolean);
  const option = name === "attend" ? `Join ${occasion}` : ACTIVITY[name].option;
  return option + (notes.length > 0 ? ` (${notes.join("; ")})` : "");
}

const intention = z.object({
  ...situation,
  place: z.string().describe("Where the agent is"),
  needs: z.object({ hunger: level, energy: level, safety: level, social: level }),
  warning: z.string().describe("The warning in force that the agent has heard, if any"),
  occasion: z.string().describe("The agent's next gathering or meeting, if any"),
  appraisals: z.array(appraisal),
});

export const whatNext: ChoiceQuestion<z.output<typeof intention>, Parameters> = {
  id: "city.intention",
  title: "What next?",
  form: "choice",
  features: intention,
  prompt:
    "It is {{moment}}. You are at {{place}}, and the weather is {{weather}}.{{#feelings}} You are {{feelings}}.{{/feelings}}" +
    '{{#warning}} A warning is in force: "{{warning}}"{{/warning}} What do you do next?',
  words: ({ moment, place, weather, warning, needs }, parameters) => {
    const felt = NEEDS.filter((need) => needs[need] < NOTICEABLE).map((need) =>
      feelingOf(need, needs[need], parameters),
    );
    return { moment, place, weather, warning, feelings: felt.join(" and ") };
  },
  options: ({ appraisals, occasion }) => appraisals.map((each) => inWords(each, occasion)),
  ruleInWords:
    "Weigh each activity by attitude, norm and control, and favour what is planned or serves the lowest pressing need.",
  rule: ({ appraisals }, { plans }) =>
    appraisals.map(({ attitude, norm, control, isPressing, isPlanned }) =>
      Math.exp(
        plans.attitudeWeight * attitude +
          plans.normWeight * norm +
          plans.controlWeight * control +
          (isPressing ? plans.pressingWeight : 0) +
          (isPlanned ? plans.plannedWeight : 0),
      ),
    ),
};

const VENUE_WORDS: Record<Venue, string> = {
  ...PLACE_KINDS,
  home: "home",
  phone: "home, on the phone",
  here: "your place of work or study",
  friend: "a friend's home",
};
const venues = z.object({
  activity,
  hazard,
  venues: z.array(
    z.object({
      venue: z.enum(Object.keys(VENUE_WORDS) as Venue[]),
      openShare: z.number().describe("Of such places"),
    }),
  ),
});

export const whatKindOfPlace: ChoiceQuestion<z.output<typeof venues>, Parameters> = {
  id: "city.placeType",
  title: "At what kind of place?",
  form: "choice",
  features: venues,
  prompt: "You have decided to {{aim}}. Where?",
  words: (features) => ({ aim: ACTIVITY[features.activity].option.toLowerCase() }),
  options: (features) =>
    features.venues.map(
      ({ venue, openShare }) => `At ${VENUE_WORDS[venue]}${openShare < NOTABLE.low ? " (few are open)" : ""}`,
    ),
  ruleInWords:
    "Follow the stated habits, in proportion to what is open, and go out less as it seems more dangerous.",
  rule: (features, { habits }) =>
    features.venues.map(({ venue, openShare }) => {
      const isIndoors = venue === "home" || venue === "phone" || venue === "here";
      // The least weight leaves a choice when every habit is 0.
      return Math.max(Number.EPSILON, habits[venue] * openShare * (isIndoors ? 1 : 1 - features.hazard));
    }),
};

const reach = z.object({
  kind: z.string().describe("The kind of place, in words"),
  weather: situation.weather,
  hazard,
  energy: level,
  hasCar: z.boolean().describe("Whether the agent's car is at hand"),
});

export const howFar: ChoiceQuestion<z.output<typeof reach>, Parameters> = {
  id: "city.radius",
  title: "How far?",
  form: "choice",
  features: reach,
  prompt:
    "You are looking for {{kind}}. The weather is {{weather}}, you are {{energy}}, and you have {{car}} car at hand. How far would you go?",
  words: ({ kind, weather, energy, hasCar }, parameters) => ({
    kind,
    weather,
    energy: feelingOf("energy", energy, parameters),
    car: hasCar ? "your" : "no",
  }),
  options: () => RADII_METRES.map((metres) => `Up to ${distanceInWords(metres)}`),
  ruleInWords:
    "Look about as far as usual: twice that with a car, and less when tired or when it seems dangerous.",
  rule(features, { plans }) {
    const usual = plans.usualRadiusKilometres * KILOMETRE * (features.hasCar ? 2 : 1);
    const suited = (usual * (1 + features.energy)) / 2 / (1 + 2 * features.hazard);
    return RADII_METRES.map((metres) => Math.exp(-RADIUS_FOCUS * Math.abs(Math.log(metres / suited))));
  },
};

const shortlist = z.object({
  places: z.array(
    z.object({
      name: z.string(),
      metres: z.number(),
      draws: z.int().describe("How often the gravity model drew it"),
    }),
  ),
});

export const whichPlace: ChoiceQuestion<z.output<typeof shortlist>, Parameters> = {
  id: "city.place",
  title: "Which place?",
  form: "choice",
  features: shortlist,
  prompt: "These places come to mind. Which do you go to?",
  words: () => ({}),
  options: ({ places }) => places.map(({ name, metres }) => `${name}, ${distanceInWords(metres)} away`),
  ruleInWords:
    "Take one of the gravity model's draws at random, so that places are visited by attractiveness ÷ distance^β.",
  rule: ({ places }) => places.map(({ draws }) => draws),
};
