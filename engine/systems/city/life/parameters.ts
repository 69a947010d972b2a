import { group, quantity } from "../../../kernel/parameters.ts";

const hours = (title: string, description: string, min: number, max: number, initial: number) =>
  quantity({ title, description, unit: "hours", min, max, default: initial, advanced: true });

export const routine = group("Routine", "When people work, study and sleep.", {
  startHour: hours("Work and school start at", "The mean hour of the day.", 5, 14, 8.5),
  startSpreadHours: hours(
    "Spread of starts",
    "Own starts lie within this of the mean, most of them near it.",
    0,
    3,
    2,
  ),
  workHours: hours("Working day", "With breaks.", 1, 12, 8.5),
  schoolHours: hours("School day", "With breaks.", 1, 12, 6),
  dayOffShare: quantity({
    title: "Working on a day off",
    description: "The share of workers who have a shift on a weekend day or holiday.",
    min: 0,
    max: 1,
    default: 0.2,
    advanced: true,
  }),
  bedHour: hours("Bedtime", "The mean hour. Own bedtimes lie within 90 minutes of it.", 20, 25, 23),
  sleepHours: hours("Sleep", "Less, where work starts early.", 4, 9, 8),
  commuteDecay: quantity({
    title: "Distance decay of commutes",
    description:
      "A workplace or school is drawn by its size ÷ its distance from home to this power, or twice it with no car.",
    min: 0,
    max: 5,
    default: 1,
    advanced: true,
  }),
});

const share = (title: string, description: string, initial: number) =>
  quantity({ title, description, min: 0, max: 1, default: initial, advanced: true });
const decay = (need: string, initial: number) =>
  share(`${need}: decay`, "Satisfaction lost in an hour.", initial);
const trigger = (need: string, initial: number) =>
  share(`${need}: trigger`, "At this level the need presses.", initial);

export const needs = group(
  "Needs",
  "Satisfactions from 0 to 1, in Maslow's order. A lower need interrupts a higher one.",
  {
    hungerDecay: decay("Hunger", 0.15),
    hungerTrigger: trigger("Hunger", 0.2),
    energyDecay: decay("Energy", 0.08),
    energyTrigger: trigger("Energy", 0.2),
    safetyDecay: decay("Safety", 0.05),
    safetyTrigger: trigger("Safety", 0.2),
    socialDecay: decay("Company", 0.1),
    socialTrigger: trigger("Company", 0.3),
  },
);

const weight = (title: string, description: string, initial: number) =>
  quantity({ title, description, min: 0, max: 50, default: initial, readBy: "rules", advanced: true });

export const plans = group("Plans and destinations", "The Theory of Planned Behavior, and a gravity model.", {
  attitudeWeight: weight("Weight of attitude", "How much wanting something counts.", 4),
  normWeight: weight("Weight of the norm", "How much it counts that something is expected at this hour.", 5),
  controlWeight: weight("Weight of control", "How much it counts that something seems feasible.", 5),
  pressingWeight: weight(
    "Weight of a pressing need",
    "Added to whatever serves the lowest need that presses.",
    5,
  ),
  plannedWeight: weight(
    "Weight of a plan",
    "With cognition on, added to what the agent has planned for this hour.",
    3,
  ),
  usualRadiusKilometres: quantity({
    title: "Usual radius",
    description: "How far a rested person looks in fair weather. A car doubles it.",
    unit: "km",
    min: 0.1,
    max: 50,
    default: 1.5,
    readBy: "rules",
    advanced: true,
  }),
  distanceDecay: quantity({
    title: "Distance decay (β)",
    description: "A place is drawn by its attractiveness ÷ its distance to this power.",
    min: 0,
    max: 5,
    default: 2,
    advanced: true,
  }),
});

const habit = (title: string, initial: number) =>
  weight(title, "Relative to the other places for the same activity.", initial);

export const habits = group("Habits", "Where people prefer to eat, meet, run errands and spend free time.", {
  home: habit("Eating at home", 5),
  phone: habit("Calling someone from home", 2),
  here: habit("Eating at work or school", 3),
  food: habit("Restaurants, cafés and bars", 1),
  friend: habit("A friend's home", 1),
  shop: habit("Shops", 1),
  service: habit("Services", 0.3),
  health: habit("Pharmacies and clinics", 0.2),
  park: habit("Parks", 1),
  leisure: habit("Sports and culture", 0.8),
  worship: habit("Places of worship", 0.2),
});
