import type { z } from "zod";
import { hoursToSeconds, LAST_HOUR } from "../../../kernel/calendar.ts";
import { group, quantity, text } from "../../../kernel/parameters.ts";
import { OUTSIDER } from "../../../kernel/people.ts";
import { intervention as declare } from "../../../kernel/system.ts";
import type { City } from "../city.ts";
import { Conditions } from "../conditions.ts";
import { warned } from "../events.ts";
import { interrupt, isOut } from "../life/doing.ts";
import { alarm } from "../life/needs.ts";
import type { Closure } from "./closures.ts";
import { hasComplied, newEmergency, type Order } from "./evacuation-state.ts";
import { weatherAt } from "./weather.ts";

const LONGEST_TEXT = 2000;

const hours = (title: string, description: string, initial: number) =>
  quantity({ title, description, unit: "hours", min: 0, max: LAST_HOUR, default: initial });
const zone = (description: string, whenEmpty: string) =>
  text({
    title: "Zone",
    description: `${description} Empty means: ${whenEmpty.toLowerCase()}.`,
    names: "area",
    whenEmpty,
    default: "",
  });
const wording = (initial: string) =>
  text({
    title: "Wording",
    description: "What people are told.",
    limit: LONGEST_TEXT,
    readBy: "model",
    default: initial,
  });

function intervention<Settings extends z.ZodType>(
  settings: Settings,
  apply: (city: City, settings: z.output<Settings>, targets: number[]) => void,
) {
  return declare(settings, (city: City, values, targets) => {
    // Between two ticks, the last one's conditions are not part of a checkpoint.
    city.conditions = new Conditions(city);
    apply(city, values, targets);
  });
}

/** An empty name closes every zone. Whoever is at a place in it decides again. */
export function closeZones(city: City, { zone: name, until }: Closure): void {
  const { world, state, sites, zones } = city;
  const closed = zones.named(name);
  state.closures = [
    ...state.closures.filter((closure) => closure.until > world.now),
    ...closed.map((each) => ({ zone: each, until })),
  ];
  for (const [agent, site] of state.site.entries()) {
    if (sites.place(site) && closed.some((each) => zones.contains(each, sites.point(site))))
      interrupt(city, agent);
  }
}

const weather = intervention(
  group("The weather changes", "It moves evenly to these values and stays there, for everyone in the city.", {
    wind: quantity({
      title: "Wind",
      description: "A gale is 62, and a hurricane 118.",
      unit: "km/h",
      min: 0,
      max: 400,
      default: 70,
    }),
    rain: quantity({
      title: "Rain",
      description: "Heavy rain starts at 7.6.",
      unit: "mm/h",
      min: 0,
      max: 300,
      default: 10,
    }),
    celsius: quantity({
      title: "Temperature",
      description: "Agents perceive it.",
      unit: "°C",
      min: -60,
      max: 60,
      default: 20,
    }),
    overHours: hours("Change over", "0 means at once.", 0),
  }),
  ({ world: { now }, state }, { overHours, ...to }) => {
    state.forecast = {
      from: weatherAt(state.forecast, now),
      to,
      since: now,
      until: now + hoursToSeconds(overHours),
    };
  },
);

const warn = intervention(
  group(
    "A warning goes out",
    "Only those whom it reaches know of it. They feel less safe, and going out seems harder.",
    {
      text: wording("A severe storm is coming. Stay indoors and avoid all travel."),
      zone: zone("It reaches those who live there or are there.", "The whole city"),
      threat: quantity({
        title: "Threat",
        description: "How grave it sounds, on the scale of the weather's severity.",
        min: 0,
        max: 1,
        default: 0.5,
      }),
      hours: hours("In force for", "After this it no longer weighs on plans.", 24),
    },
  ),
  (city, settings, targets) => {
    const { world, state, sites, zones } = city;
    const until = world.now + hoursToSeconds(settings.hours);
    const reached = new Uint8Array(world.people.size);
    const inForce = state.warnings.filter((warning) => warning.until > world.now);
    state.warnings = [{ reached, text: settings.text, threat: settings.threat, until }, ...inForce].sort(
      (a, b) => b.threat - a.threat,
    );
    const isExposed = (agent: number) =>
      settings.zone === "" ||
      [sites.homeOf(agent), state.site[agent]!].some((site) =>
        zones.contains(settings.zone, sites.point(site)),
      );
    for (const agent of targets.filter(isExposed)) {
      reached[agent] = 1;
      alarm(city, agent, settings.threat);
      world.record(warned, agent, OUTSIDER, { text: settings.text });
      if (isOut(city, agent)) interrupt(city, agent);
    }
  },
);

const close = intervention(
  group(
    "An area closes",
    "Its places shut, its stops are skipped, and only trips that start or end in it may use its streets.",
    {
      zone: zone("As drawn on the map.", "All drawn zones"),
      hours: hours("Closed for", "Trips that are under way are finished.", 24),
    },
  ),
  (city, settings) =>
    closeZones(city, { zone: settings.zone, until: city.world.now + hoursToSeconds(settings.hours) }),
);

const evacuate = intervention(
  group(
    "An evacuation is ordered",
    "Households in the zone that hear of it, through any member, decide together whether to go.",
    {
      text: wording("Flooding is expected in your area. Leave now, for a shelter or out of town."),
      zone: zone("As drawn on the map.", "All drawn zones"),
      urgency: quantity({
        title: "Chance of leaving",
        description:
          "Rules cannot read the order, so state the chance that an adult with a car votes to leave at once.",
        min: 0,
        max: 1,
        default: 0.4,
        readBy: "rules",
      }),
      dangerHour: hours(
        "Danger arrives at",
        "Hours after the start of the run. The zone then closes, and residents who are not at a shelter or exit are left behind.",
        20,
      ),
      liftedHour: hours("Lifted at", "When evacuees go home. 0 means not within the run.", 0),
    },
  ),
  (city, { text: words, zone: name, urgency, dangerHour, liftedHour }, targets) => {
    const { world, state, sites, zones } = city;
    const times = {
      issuedAt: world.now,
      dangerAt: hoursToSeconds(dangerHour),
      liftedAt: hoursToSeconds(liftedHour) || Infinity,
    };
    // A repeat that comes after the danger is too late to be an order.
    if (world.now >= times.dangerAt) return;
    const order: Order = { text: words, urgency, ...times };
    city.queue(order.dangerAt, "closeZones", { zone: name, until: order.liftedAt } satisfies Closure);
    const reached = new Set(targets);
    const households = state.evacuation;
    for (const [household, members] of world.people.households.entries()) {
      if (!world.people.isPerson(members[0]!)) continue;
      const home = sites.point(sites.homeOf(members[0]!));
      const covering = zones.named(name).find((each) => zones.contains(each, home));
      if (covering === undefined) continue;
      const earlier = households.get(household);
      if (earlier === undefined || earlier.first.dangerAt <= world.now)
        households.set(household, newEmergency(covering, order, earlier));
      if (!members.some((agent) => reached.has(agent))) continue;
      const ordered = households.get(household)!;
      ordered.heard = order;
      if (!hasComplied(ordered)) Object.assign(ordered, { stage: "weighing", nextAt: 0 });
      for (const agent of members) world.record(warned, agent, OUTSIDER, { text: words });
    }
  },
);

export const interventions = {
  weather: { ...weather, isForEveryone: true },
  warn,
  close: { ...close, isForEveryone: true },
  evacuate,
};
