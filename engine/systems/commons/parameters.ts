import type { z } from "zod";
import { entries, entryId, group, quantity, text, toggle } from "../../kernel/parameters.ts";

const share = { min: 0, max: 1 };
const litres = { unit: "litres a day", min: 0, max: 100_000 };
const ofRule = { readBy: "rules" } as const;

const reservoir = group(
  "Reservoir",
  "Its sizes are for each resident, so that a town of any size faces the same drought.",
  {
    capacity: quantity({
      title: "Capacity",
      description: "More than this spills.",
      unit: "litres",
      min: 1,
      max: 1_000_000,
      default: 6000,
    }),
    startsAt: quantity({
      title: "Level at the start",
      description: "As a share of the capacity.",
      ...share,
      default: 0.8,
    }),
    inflow: quantity({
      title: "Inflow at the start",
      description: "From rain and rivers.",
      ...litres,
      default: 140,
    }),
    lowestInflow: quantity({
      title: "Inflow in the drought",
      description: "The inflow falls evenly to this.",
      ...litres,
      default: 70,
    }),
    declineDays: quantity({
      title: "Onset of the drought",
      description: "How long that fall takes.",
      unit: "days",
      min: 0,
      max: 36_500,
      default: 30,
    }),
    variability: quantity({
      title: "Variability",
      description: "Each step's inflow is drawn evenly within this share of its mean.",
      ...share,
      advanced: true,
      default: 0.3,
    }),
    evaporation: quantity({
      title: "Evaporation",
      description: "The share of the water lost in a day.",
      ...share,
      advanced: true,
      default: 0.001,
    }),
  },
);

const use = group("Use of water", "For each resident.", {
  usual: quantity({
    title: "Usual use",
    description: "Each household's is drawn within a third of this.",
    ...litres,
    min: 1,
    default: 150,
  }),
  essential: quantity({
    title: "Essential use",
    description: "With less, a household goes short.",
    ...litres,
    default: 50,
  }),
  price: quantity({
    title: "Usual price",
    description: "With the economy on, bills come out of income.",
    unit: "$ per 1,000 litres",
    min: 0,
    max: 1000,
    default: 2,
  }),
});

const authority = group("Town authority", "At each step it sets a ration, a price and an appeal.", {
  character: text({
    title: "Played by",
    description: "One of the study's characters.",
    names: "character",
    whenEmpty: "A nameless official",
    default: "",
  }),
  rations: toggle({ title: "May ration", description: "Cap what each resident can draw.", default: true }),
  prices: toggle({
    title: "May raise the price",
    description: "To twice or four times the usual.",
    default: true,
  }),
  appeals: toggle({ title: "May appeal", description: "Ask everyone to save water.", default: true }),
});

const aid = entries(
  {
    title: "Aid groups",
    description: "They bring water from elsewhere, and choose when to hand it out and to whom.",
    noun: "aid group",
    most: 20,
  },
  {
    id: entryId("Names it in the record."),
    character: text({
      title: "Played by",
      description: "One of the study's characters.",
      names: "character",
      whenEmpty: "A nameless volunteer",
      default: "",
    }),
    supply: quantity({
      title: "Supply",
      description: "For each resident of the town. What is not handed out is stored.",
      ...litres,
      default: 3,
    }),
  },
);

const rule = group("Rule of water users", "How households respond, for the rules mind.", {
  concern: quantity({
    title: "Concern",
    description:
      "The mean cut in use as the reservoir nears empty. Each household's is drawn evenly from 0 to twice this.",
    min: 0,
    max: 0.5,
    default: 0.3,
    ...ofRule,
  }),
  appealEffect: quantity({
    title: "Response to an appeal",
    description: "The mean cut in use, drawn in the same way.",
    min: 0,
    max: 0.5,
    default: 0.1,
    ...ofRule,
  }),
  priceElasticity: quantity({
    title: "Response to the price",
    description: "The elasticity of use.",
    min: 0,
    max: 2,
    default: 0.2,
    ...ofRule,
  }),
  imitation: quantity({
    title: "Imitation",
    description: "The weight of what others were seen to use.",
    ...share,
    default: 0.4,
    ...ofRule,
  }),
});

export const parameters = group(
  "Shared water",
  "Households, a town authority and aid groups share a reservoir.",
  {
    stepDays: quantity({
      title: "Length of a step",
      description: "Everyone decides once in each.",
      unit: "days",
      min: 0.25,
      max: 365,
      default: 3,
    }),
    feedback: toggle({
      title: "Feedback of scarcity",
      description:
        "Whether households see the reservoir's level and what others use. The authority always does.",
      default: true,
    }),
    aid,
    reservoir,
    use,
    authority,
    rule,
  },
);

export type Parameters = z.output<typeof parameters>;
