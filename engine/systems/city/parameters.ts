import type { z } from "zod";
import { areas, spots } from "../../kernel/drawings.ts";
import { count, group, quantity, text } from "../../kernel/parameters.ts";
import { evacuation, weather } from "./hazards/parameters.ts";
import { habits, needs, plans, routine } from "./life/parameters.ts";
import { modeChoice, travel } from "./travel/parameters.ts";

const drawn = group(
  "On the map",
  "Zones for warnings, closures and evacuations, and where evacuees can go.",
  {
    zones: areas({ title: "Zones", description: "Areas that entries of the timeline can name." }),
    shelters: spots({
      title: "Shelters",
      description: "Safe places in the city. They have room for everyone.",
    }),
    exits: spots({ title: "Exits", description: "Points at which evacuees have left the city." }),
  },
);

export const parameters = group(
  "City",
  "Residents follow their needs through the day, on a real street map.",
  {
    map: text({
      title: "Map",
      description:
        "The agents are placed in this city. Unless you import them, they are not its real residents.",
      names: "city",
      default: "montevideo",
    }),
    neighbourhood: text({
      title: "Neighbourhood",
      description:
        "A zone in which all agents live. They work and go out there too, where it has such a place.",
      names: "area",
      whenEmpty: "The whole map",
      default: "",
    }),
    carShare: quantity({
      title: "Households with a car",
      description: "A share. Each adult in such a household has a car to use.",
      min: 0,
      max: 1,
      default: 0.45,
    }),
    residents: count({
      title: "Residents",
      description: "How many people the agents stand for in traffic. 0 takes the number from the map.",
      min: 0,
      max: 50_000_000,
      default: 0,
    }),
    mostResidentsPerAgent: quantity({
      title: "Most residents per agent",
      description:
        "Caps how many vehicles one agent's car counts as, since one car would otherwise jam a street in a small sample. Where the cap applies, traffic is lighter than the city's.",
      min: 1,
      max: 10_000,
      default: 50,
      advanced: true,
    }),
    tickMinutes: count({
      title: "Tick",
      description: "Agents decide at the first tick after an activity ends.",
      unit: "minutes",
      min: 1,
      max: 60,
      default: 5,
      advanced: true,
    }),
    drawn,
    routine,
    needs,
    plans,
    habits,
    travel,
    modeChoice,
    weather,
    evacuation,
  },
);

export type Parameters = z.output<typeof parameters>;
