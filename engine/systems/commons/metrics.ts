import { metricsNamed } from "../../kernel/metric.ts";

const metric = metricsNamed("commons");
const DAILY = "litres a day";

export const MEASURES = {
  level: metric("level", "Reservoir level", "share", "Of its capacity, after each step."),
  use: metric("use", "Use of water", DAILY, "For each resident, with any aid."),
  inflow: metric("inflow", "Inflow", DAILY, "For each resident."),
  short: metric(
    "short",
    "Households going short",
    "share",
    "Those with less than their essential use, after any aid.",
  ),
  shortfall: metric(
    "shortfall",
    "Essential water lacking",
    DAILY,
    "For each resident, after any aid. It counts how short households go, and not only how many.",
  ),
  inequality: metric(
    "inequality",
    "Inequality of use",
    "0 to 1",
    "The Gini coefficient of households' use for each member.",
  ),
  rationed: metric(
    "rationed",
    "Cut by the ration",
    "share",
    "Households that asked for more than the ration allows.",
  ),
  price: metric("price", "Price of water", "$ per 1,000 litres", "As the authority set it."),
  appeal: metric("appeal", "Appeal in force", "share", "1 while the authority appeals, and else 0."),
  aid: metric("aid", "Aid handed out", DAILY, "For each resident."),
};
