import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { topicsUnder } from "../../../engine/bridge/topics.ts";
import { MOSQUITTO, outsider, startBroker } from "../../support/broker.ts";
import { CLI } from "../../support/cli.ts";
import { newFolder } from "../../support/files.ts";
import { digestsOf, openLab, smokeOf } from "../../support/lab.ts";
import { SCRIPTED_MIND, scriptedModel } from "../../support/scripted-model.ts";
import { freePort, startService } from "../../support/services.ts";

type Lab = ReturnType<typeof openLab>;

const SOON = { timeout: 30_000, interval: 10 };
const LOGIN = { username: "lab", password: "correct-horse-battery" };
const small = (values = {}) => smokeOf("polarization", { arms: null, replicates: 1, ...values });
const numbered = (items: { seq: number }[]) => items.every(({ seq }, index) => seq === index + 1);

async function turnOn({ api, engine }: Lab, settings: object, password?: string) {
  await api("saveBridge", { settings: { isOn: true, ...settings }, password });
  await engine.bridge.firstAttempt();
}

function recordOf({ engine }: Lab, run: string) {
  using open = engine.runs.open(run);
  return { events: [...open.view.allEvents()], metrics: [...open.view.metrics().values()].flat() };
}

test("no id can add a level or a wildcard to a topic", () => {
  expect(topicsUnder("a/b").ofRun("x/#/+\0", "events")).toBe("a/b/v1/runs/x%2F%23%2F%2B%00/events");
});

test.for([
  [{ address: "http://127.0.0.1" }, "must begin with mqtt://"],
  [{ address: "mqtt://lab:hush@127.0.0.1" }, /^(?!.*hush).*must not hold a user name or password/],
  [{ prefix: "lab/#" }, "The topic prefix must be"],
  [{ certificate: "not one" }, "must be in PEM form"],
  [{ streams: ["prompts"] }, "must be among messages, posts"],
] as const)("the settings %j are refused, and the bridge stays off", async ([settings, message]) => {
  await using lab = openLab();
  await expect(turnOn(lab, settings)).rejects.toThrow(message);
  expect([lab.engine.bridge.isOn, await lab.api("bridgeNotice", {})]).toEqual([false, null]);
});

describe.skipIf(!MOSQUITTO)("publishing", () => {
  test("a run goes out whole and in order, and has the digest that it has without the bridge", async () => {
    await using broker = await startBroker();
    await using ear = await outsider(broker.address);
    await using lab = openLab(scriptedModel());
    await turnOn(lab, { address: broker.address });
    const documents = [
      small(SCRIPTED_MIND),
      smokeOf("rumor", { ...SCRIPTED_MIND, arms: null, replicates: 1 }),
    ];
    const studies = [await lab.run(documents[0]), await lab.run(documents[1])];

    for (const { id, digest, outcomes } of studies.map(({ runs }) => runs[0]!)) {
      const { events, metrics } = recordOf(lab, id);
      expect(await ear.untilRun(id, "done")).toMatchObject({
        version: 1,
        digest,
        outcomes,
        lastSeq: { events: events.length, metrics: metrics.length },
      });
      const essentials = ({ time, type, data }: (typeof events)[number]) => [time, type, data];
      expect(ear.itemsOf(id, "events").map(essentials)).toEqual(events.map(essentials));
      expect(ear.itemsOf(id, "metrics")).toEqual(
        expect.arrayContaining(metrics.map((sample) => expect.objectContaining(sample))),
      );
      for (const stream of ["events", "metrics", "messages", "posts"])
        expect(numbered(ear.itemsOf(id, stream))).toBe(true);
    }
    const [talk, rumour] = studies.map(({ runs }) => runs[0]!.id) as [string, string];
    const written = recordOf(lab, talk).events.filter(({ type }) => type === "opinion.wrote");
    expect(written.length).toBeGreaterThan(0);
    expect(ear.itemsOf(talk, "messages")).toMatchObject(
      written.map(({ agent, data }) => ({ from: agent, text: (data as { text: string }).text })),
    );
    const feed = await lab.api("messages", { run: rumour, search: "", only: "all", offset: 0, limit: 100 });
    expect(feed.messages.some(({ text }) => text !== "")).toBe(true);
    expect(ear.itemsOf(rumour, "posts").slice(-100).reverse()).toMatchObject(
      feed.messages.map(({ id, name, text }) => ({ id, fromName: name, text })),
    );

    await lab.api("saveBridge", { settings: { isOn: false } });
    await ear.until("bridge", ({ online }) => !online);
    expect(digestsOf(await lab.run(documents[0]))).toEqual(digestsOf(studies[0]!));
  });

  test("a paused run goes on in another process with no gap and no repeat", async () => {
    await using broker = await startBroker();
    await using ear = await outsider(broker.address);
    const workspace = newFolder();
    const first = openLab(undefined, workspace);
    await turnOn(first, { address: broker.address });
    const { study, runs } = await first.run(small({ pauseAtHour: 10 }));
    const run = runs[0]!.id;
    await first.engine.close();
    const atPause = await ear.untilRun(run, "paused");

    await using lab = openLab(undefined, workspace);
    expect(lab.engine.bridge.isOn).toBe(false);
    lab.engine.bridge.startAsSaved();
    await lab.api("resumeStudy", { study });
    const { lastSeq } = await ear.untilRun(run, "done");
    const events = ear.itemsOf(run, "events");
    expect(lastSeq.events).toBeGreaterThan(atPause.lastSeq.events);
    expect([events.length, numbered(events)]).toEqual([recordOf(lab, run).events.length, true]);
  });

  test("runs end while the broker is absent, frozen or killed, and what it missed follows or is counted", async () => {
    const port = await freePort();
    await using lab = openLab();
    const plain = digestsOf(await lab.run(small()));
    const status = () => lab.api("bridgeStatus", {});
    const runWithout = async () => {
      const ended = await lab.run(small());
      expect(digestsOf(ended)).toEqual(plain);
      return ended.runs[0]!.id;
    };
    await turnOn(lab, { address: `mqtt://127.0.0.1:${port}`, streams: ["events"] });
    const items = recordOf(lab, await runWithout()).events.length;
    expect(await status()).toMatchObject({ state: "retrying", waitingRuns: 1, published: 0 });
    expect((await status()).problem).toContain("Nothing is listening");
    const untilPublished = (runs: number) =>
      vi.waitFor(
        async () => expect(await status()).toMatchObject({ published: runs * items, waitingRuns: 0 }),
        SOON,
      );

    // Correcting a setting loses nothing.
    await turnOn(lab, { address: `mqtt://127.0.0.1:${port}`, streams: ["events"], prefix: "lab" });
    await using frozen = await startBroker({ port });
    await untilPublished(1);
    frozen.child.kill("SIGSTOP");
    await runWithout();
    await frozen.stop("SIGKILL");
    await using broker = await startBroker({ port });
    await untilPublished(2);

    broker.child.kill("SIGSTOP");
    await runWithout();
    await lab.engine.bridge.close(AbortSignal.timeout(200));
    expect(await status()).toMatchObject({ state: "off", published: 2 * items, dropped: items });
  });
});

describe.skipIf(!MOSQUITTO)("connecting", () => {
  test("the test names each cause, and the password stays out of the workspace and the page", async () => {
    await using broker = await startBroker({ login: LOGIN, isEncrypted: true });
    await using plain = await startBroker({ webPort: await freePort() });
    await using lab = openLab();
    const good = { address: broker.address, certificate: broker.certificate, user: LOGIN.username };
    const tryWith = (changes: object, password = LOGIN.password) =>
      lab.api("testBridge", { settings: { ...good, ...changes }, password });

    await expect(tryWith({ address: `mqtt://127.0.0.1:${await freePort()}` })).rejects.toThrow(
      "Nothing is listening",
    );
    await expect(tryWith({ address: plain.address.replace("mqtt", "mqtts") })).rejects.toThrow("TLS");
    await expect(tryWith({ address: broker.address.replace("mqtts", "mqtt") })).rejects.toThrow("TLS");
    await expect(tryWith({ certificate: "" })).rejects.toThrow("not from a trusted authority");
    await expect(tryWith({ user: "" })).rejects.toThrow("wants a user name and password");
    await expect(tryWith({}, "wrong")).rejects.toThrow("refused the user name or password");
    await expect(tryWith({ prefix: "elsewhere" })).rejects.toThrow("but not publish under elsewhere/v1");
    await tryWith({});
    await tryWith({ address: plain.webAddress, user: "" });

    await turnOn(lab, good, LOGIN.password);
    const shown = [await lab.api("bridgeStatus", {}), await lab.api("bridgeSettings", {})];
    expect(shown[0]).toMatchObject({ state: "connected", problem: null });
    const files = globSync(join(lab.workspace, "workspace.sqlite*")).map((path) =>
      readFileSync(path, "latin1"),
    );
    expect(JSON.stringify([shown, files])).not.toContain(LOGIN.password);
    const hasPassword = async (address: string) =>
      (await lab.api("bridgePreview", { settings: { ...good, address } })).hasPassword;
    expect([await hasPassword(broker.address), await hasPassword(plain.address)]).toEqual([true, false]);

    await turnOn(lab, { ...good, prefix: "elsewhere" });
    await lab.run(small());
    await lab.engine.bridge.close();
    const { published, dropped, problem } = lab.engine.bridge.status();
    expect([published, dropped > 0, problem]).toEqual([0, true, expect.stringContaining("Not authorized")]);
  });

  test("the command line says what leaves, takes a message, and reports its counts", async () => {
    await using broker = await startBroker({ login: LOGIN });
    await using ear = await outsider(broker.address, LOGIN);
    const flags = `run polarization --smoke --arm control --replicates 1 --json --mqtt ${broker.address} --mqtt-user lab --mqtt-input --mqtt-pace 60`;
    const env = { ...process.env, POPULACE_MQTT_PASSWORD: LOGIN.password };
    const args = [CLI, ...flags.split(" "), "--workspace", newFolder()];
    await using cli = await startService(process.execPath, args, /Running /, env);
    const { run } = (await vi.waitUntil(() => ear.heard.find(({ json }) => json.status), SOON)).json;
    expect(await ear.ask("message", { id: "m1", run, agent: 0, text: "Hello." })).toMatchObject({
      applied: true,
    });
    await cli.stop("SIGINT");

    const output = cli.output();
    expect(output).toContain(`sends this to ${broker.address}, unencrypted: each run's status`);
    expect(output).not.toContain(LOGIN.password);
    const { lastSeq } = await ear.untilRun(run, "paused");
    expect(JSON.parse(/^\{.*/m.exec(output)![0]).mqtt).toMatchObject({
      published: lastSeq.events + lastSeq.messages + lastSeq.metrics,
      dropped: 0,
      requests: { served: 1 },
    });
  });
});
