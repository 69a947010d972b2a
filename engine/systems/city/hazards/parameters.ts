import { group, quantity } from "../../../kernel/parameters.ts";

const share = (title: string, description: string, initial: number) =>
  ({ title, description, min: 0, max: 1, default: initial, advanced: true }) as const;

export const weather = group(
  "Weather",
  "Severity runs from 0 to 1, which is wind of 120 km/h or rain of 50 mm an hour. The timeline sets the weather.",
  {
    slowdown: quantity({
      ...share("Slowing of roads", "The share of speed lost at severity 1.", 0.5),
      max: 0.95,
    }),
    parksCloseAt: quantity(share("Parks close", "Above this severity.", 0.3)),
    busesStopAt: quantity(share("Buses and taxis stop", "Above this severity.", 0.6)),
    placesCloseAt: quantity(
      share("Everything closes", "Above this severity. Homes and shelters stay open.", 0.75),
    ),
  },
);

const minutes = { unit: "minutes", min: 1, max: 1440, advanced: true };

export const evacuation = group("Evacuation", "How households act on an order to leave.", {
  prepareMinutes: quantity({
    title: "Time to pack",
    description: "The mean, once everyone is home.",
    ...minutes,
    default: 45,
  }),
  reconsiderMinutes: quantity({
    title: "Reconsider after",
    description: "For households that wait and see.",
    ...minutes,
    default: 120,
  }),
  noCarFactor: quantity({
    ...share("Willingness with no car", "Multiplies the chance of a vote to leave.", 0.6),
    readBy: "rules",
  }),
  neighbourWeight: quantity({
    ...share("Pull of neighbours", "The share of doubt that goes when the whole zone is leaving.", 0.3),
    readBy: "rules",
  }),
  refusalShare: quantity({
    ...share("Refusal", "Of the votes not to leave, the share for staying. The rest are to wait.", 0.25),
    readBy: "rules",
  }),
});
