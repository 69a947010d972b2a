import { group, quantity } from "../../../kernel/parameters.ts";

const price = (title: string, description: string, initial: number) =>
  quantity({ title, description, unit: "$", min: 0, max: 1000, default: initial });
const tucked = { advanced: true };

export const travel = group("Travel", "Speeds, fleets and fares.", {
  busFare: price("Bus fare", "For a trip, with any changes.", 1.2),
  taxiBaseFare: price("Taxi: base fare", "For each ride.", 2),
  taxiFarePerKilometre: price("Taxi: fare per km", "On top of the base fare.", 1),
  carCostPerKilometre: price("Car: cost per km", "Fuel and wear.", 0.2),
  parkingFee: price("Parking", "For each stop away from home.", 1),
  taxisPerThousand: quantity({
    title: "Taxis per 1,000 agents",
    description: "Rounded up. Each ride takes the taxi that can come soonest.",
    min: 0,
    max: 100,
    default: 4,
  }),
  busHeadwayMinutes: quantity({
    title: "Time between buses",
    description: "For lines with no timetable, which run from 05:30 to 23:30.",
    unit: "minutes",
    min: 2,
    max: 240,
    default: 12,
  }),
  busSpeed: quantity({
    title: "Speed of buses",
    description: "With stops, for lines with no timetable.",
    unit: "km/h",
    min: 5,
    max: 80,
    default: 18,
    ...tucked,
  }),
  walkingSpeed: quantity({
    title: "Walking speed",
    description: "The same for everyone.",
    unit: "m/s",
    min: 0.3,
    max: 3,
    default: 1.34,
    ...tucked,
  }),
  cruisingShare: quantity({
    title: "Free-flow speed",
    description: "As a share of the speed limit, which allows for junctions.",
    min: 0.1,
    max: 1,
    default: 0.6,
    ...tucked,
  }),
  parkingMinutes: quantity({
    title: "Time to park",
    description: "Added to each drive.",
    unit: "minutes",
    min: 0,
    max: 60,
    default: 3,
    ...tucked,
  }),
  congestionFactor: quantity({
    title: "Congestion factor (α)",
    description: "A link takes its free-flow time × (1 + α × (flow ÷ capacity) to the power below).",
    min: 0,
    max: 10,
    default: 0.15,
    ...tucked,
  }),
  congestionPower: quantity({
    title: "Congestion power",
    description: "Flow beyond capacity queues.",
    min: 1,
    max: 10,
    default: 4,
    ...tucked,
  }),
});

export const modeChoice = group(
  "Choice of mode",
  "A logit over time and money, which the rules mind follows.",
  {
    valueOfTime: quantity({
      title: "Value of time",
      description: "What people would pay to save an hour.",
      unit: "$",
      min: 0.1,
      max: 1000,
      default: 10,
      readBy: "rules",
      ...tucked,
    }),
    noiseMinutes: quantity({
      title: "Indifference",
      description: "A mode that is worse by this much is chosen 2.7 times less often.",
      unit: "minutes",
      min: 0.1,
      max: 120,
      default: 6,
      readBy: "rules",
      ...tucked,
    }),
    exposureFactor: quantity({
      title: "Dislike of bad weather",
      description: "In the worst weather, a minute outdoors counts as this many more.",
      min: 0,
      max: 50,
      default: 4,
      readBy: "rules",
      ...tucked,
    }),
  },
);
