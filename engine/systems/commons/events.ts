import { z } from "zod";
import { DAY } from "../../kernel/calendar.ts";
import { eventKind, type Variable } from "../../kernel/system.ts";

const onDay = (time: number) => `On day ${Math.floor(time / DAY) + 1}`;
const litres = (meaning: string) => z.int().describe(`Litres ${meaning}`);

export const AID_PLANS = ["store", "neediest", "everyone"] as const;

const policy = {
  ration: z.number().nullable().describe("Litres a day for each resident. Empty if there is none"),
  priceFactor: z.number().describe("The price as a multiple of the usual"),
  appeal: z.string().nullable().describe("Its wording, which is empty under rules. Nothing if there is none"),
};
export type Policy = z.output<z.ZodObject<typeof policy>>;

export function policyInWords({ ration, priceFactor, appeal }: Policy): string {
  return [
    ration === null ? "Water is not rationed" : `Water is rationed to ${ration} litres a day each`,
    priceFactor === 1 ? ", and costs the usual price." : `, and costs ${priceFactor} times the usual price.`,
    appeal === null ? "" : ` The town asks everyone to save water${appeal === "" ? "." : `: "${appeal}"`}`,
  ].join("");
}

export const decreed = eventKind({
  id: "commons.decreed",
  description: "The town's measures changed. It is recorded for each resident, and for the authority.",
  shape: policy,
  memory: ({ time, data }) =>
    `${onDay(time)} the town's measures changed. ${policyInWords({ ...data, appeal: data.appeal && "" })}`,
  impact: ({ data }) => ({
    importance: 5,
    stirs: data.ration === null ? undefined : { anger: 1, fear: 1 },
    about: "the water",
  }),
});

export const supplyChanged = eventKind({
  id: "commons.supplyChanged",
  description: "The agent's household began to go short of essential water, or ceased to.",
  shape: { isShort: z.boolean().describe("Whether it began") },
  memory: ({ time, data }) =>
    `${onDay(time)} your household ${data.isShort ? "had too little water for essentials" : "had enough water again"}.`,
  impact: ({ data }) => ({
    importance: 8,
    stirs: data.isShort ? { fear: 3, anger: 2 } : { joy: 2 },
    about: "the water",
  }),
});

export const delivered = eventKind({
  id: "commons.delivered",
  description: "An aid group handed out water.",
  shape: {
    group: z.string().describe("Its id"),
    plan: z.enum(AID_PLANS).describe("To those who were short, or to everyone"),
    litres: litres("in all"),
    households: z.int().describe("How many got some"),
  },
  memory: ({ time, data }) =>
    `${onDay(time)} you handed out ${data.litres} litres to ${data.households} households.`,
  impact: () => ({ importance: 4, about: "the water" }),
});

export const accounted = eventKind({
  id: "commons.accounted",
  description: "All water that moved in a step, after the check that none was lost or made.",
  shape: {
    inflow: litres("that flowed in"),
    spilled: litres("that spilled"),
    evaporated: litres("that evaporated"),
    drawn: litres("that households drew"),
    brought: litres("that aid groups brought"),
    handedOut: litres("that they handed out"),
    level: litres("left in the reservoir"),
    stored: litres("left with aid groups"),
  },
});

export const waterUse: Variable = {
  id: "commons.use",
  title: "Use of water",
  description: "Litres a day for each member of the agent's household, with any aid.",
  unit: "litres a day",
  isDerived: true,
  words: (value) => `Your household uses about ${Math.round(value)} litres of water a day each.`,
};
