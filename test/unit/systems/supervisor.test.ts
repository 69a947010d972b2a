import { describe, expect, test } from "vitest";
import { networkAfter } from "../../../engine/analysis/social/network.ts";
import { reached } from "../../../engine/systems/social/events.ts";
import { platform, reachOf, social, type Platform } from "../../support/platform.ts";
import { fc } from "../../support/properties.ts";

/** Every way in which the log breaks the platform's rules, read in order. */
function* breaches({ log, messages, network, of }: Platform, scope: string): Iterable<string> {
  const [suspended, cut, removed, seen, follows] = [
    new Set<number>(),
    new Set<string>(),
    new Set<number>(),
    new Set<string>(),
    new Map<string, boolean>(),
  ];
  const pair = (a: number, b: number | null) => [a, b].sort((x, y) => x! - y!).join();
  const seeds = new Set(
    of(reached)
      .filter(({ depth }) => depth === 0)
      .map(({ agent }) => agent),
  );
  for (const { act, agent, other, message: id } of log) {
    const { form, author, to, parent, story } = messages[id]!;
    const at = `${act} by ${agent} of message ${id}`;
    if (act === "suspend") suspended.add(agent);
    else if (act === "cut") cut.add(pair(agent, other));
    else if (act === "remove") removed.add(id);
    if (["suspend", "cut", "remove", "flag", "label"].includes(act)) {
      if (form === "talk") yield `${at} moderates what was said in person`;
      continue;
    }
    if (suspended.has(agent) && form !== "talk") yield `${at} comes from a suspended account`;
    if (act !== "repost" && cut.has(pair(agent, other))) yield `${at} crosses a cut tie`;
    if (act === "follow" || act === "unfollow") follows.set(`${agent} ${other}`, act === "follow");
    if (act === "exposure") {
      const isTied = follows.get(`${agent} ${author}`) ?? network.tieOf(agent, author) !== undefined;
      if (to === null ? scope === "neighbours" && !isTied : to !== agent) yield `${at} was not theirs to see`;
      if (removed.has(id) || (suspended.has(author) && form !== "talk"))
        yield `${at} should have been hidden`;
      if (seen.has(`${agent} ${id}`)) yield `${at} happens twice`;
      seen.add(`${agent} ${id}`);
    } else if (act !== form) {
      if (!seen.has(`${agent} ${id}`)) yield `${at} reacts to what they never saw`;
    } else if (
      parent === null
        ? form === "repost" || (story !== null && !seeds.has(agent))
        : !seen.has(`${agent} ${parent}`)
    ) {
      yield `${at} passes on what they never saw`;
    }
  }
}

describe("the supervisor", () => {
  test("whatever the settings: suspended accounts send nothing, cut ties carry nothing, and nobody passes on what they never saw", async () => {
    const settings = fc.record({
      "supervisor.filter": fc.constantFrom("none", "label", "remove"),
      "supervisor.ban": fc.constantFrom("tie", "account"),
      "supervisor.strikes": fc.integer({ min: 1, max: 3 }),
      "exposure.scope": fc.constantFrom("neighbours", "steps", "everyone"),
      "exposure.feed": fc.constantFrom("chronological", "hot", "interest", "random"),
      "exposure.length": fc.constantFrom(1, 5),
      "contact.inPerson": fc.boolean(),
    });
    const busy = {
      "everyday.isOn": true,
      "everyday.repost": 0.1,
      "everyday.follow": 0.2,
      "everyday.unfollow": 0.1,
      "sharing.chance": 0.5,
      "sharing.privately": 0.5,
      "supervisor.judge": "rule",
      "supervisor.falseAlarmRate": 0.1,
      "supervisor.missRate": 0.5,
    };
    await fc.assert(
      fc.asyncProperty(
        settings,
        fc.constantFrom("synchronous", "asynchronous"),
        fc.nat(),
        async (values, order, seed) => {
          const life = await platform({
            ...social({ ...busy, ...values }),
            "schedule.order": order,
            "network.follows": 2,
            "population.agents": 40,
            durationDays: 1,
            seed,
          });
          expect(life.acts("suspend", "cut").length).toBeGreaterThan(0);
          expect(Iterator.from(breaches(life, values["exposure.scope"])).take(3).toArray()).toEqual([]);
          const ties = [...networkAfter(life.network, life.view, {}).ties];
          expect(ties.reduce((sum, { strength }) => sum + strength, 0) / ties.length || 0).toBeCloseTo(
            life.last("social.strength"),
            6,
          );
        },
      ),
      { numRuns: 40 },
    );
  });

  const supervised = (values: Record<string, unknown>, more = {}) =>
    platform({
      ...social({ "sharing.chance": 1, supervisor: { judge: "rule", missRate: 0, ...values } }),
      ...more,
    });

  test("filtering and banning are separate switches", async () => {
    const telling = { "timeline.bank.settings.how": "tell", ...social({ "sharing.privately": 1 }) };
    const removing = await supervised({ filter: "remove" }, telling);
    expect([reachOf(removing).at(-1), removing.acts("suspend", "cut", "label").length]).toEqual([3, 0]);

    expect(new Set(removing.series("social.strength")).size).toBe(1);

    const banning = await supervised({ ban: "account" }, telling);
    const sent = Map.groupBy(banning.messages, ({ author }) => author);
    expect(banning.acts("remove", "label")).toEqual([]);
    expect(
      new Set(
        banning.acts("suspend").map(
          ({ agent, message }) =>
            sent
              .get(agent)!
              .map(({ id }) => id)
              .slice(2)
              .join() === String(message),
        ),
      ),
    ).toEqual(new Set([true]));

    const cutting = await supervised({ ban: "tie" }, telling);
    const third = [...Map.groupBy(cutting.messages, ({ author }) => author).values()].flatMap((own) =>
      own.slice(2),
    );
    expect(new Set(cutting.acts("cut").map(({ message, other }) => `${message} ${other}`))).toEqual(
      new Set(third.map(({ id, to }) => `${id} ${to}`)),
    );
  });

  test("a label lowers arousal and sharing", async () => {
    const [plain, labelled] = [await supervised({}), await supervised({ filter: "label" })];
    expect(labelled.of(reached).every(({ isLabelled, depth }) => isLabelled === depth > 0)).toBe(true);
    expect(labelled.last("social.intensity")).toBeLessThan(0.7 * plain.last("social.intensity"));
    expect(reachOf(labelled)[3]).toBeLessThan(reachOf(plain)[3]!);
  });

  test("the rule errs as often as it says", async () => {
    const life = await supervised(
      { missRate: 0.3, falseAlarmRate: 0.1 },
      { "population.agents": 600, ...social({ "everyday.isOn": true }) },
    );
    const harmful = life.messages.filter(({ story }) => story !== null).length;
    expect(life.last("social.moderation:Missed") / harmful).toBeCloseTo(0.3, 1);
    expect(life.last("social.moderation:Wrongly flagged") / (life.messages.length - harmful)).toBeCloseTo(
      0.1,
      1,
    );
  });
});
