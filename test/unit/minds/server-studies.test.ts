import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { tokensOf } from "../../../engine/minds/remote/usage.ts";
import { newFolder } from "../../support/files.ts";
import { digestsOf, openLab, smokeOf } from "../../support/lab.ts";
import { failing, FAULTS, modelServer, type ServerScript } from "../../support/model-server.ts";
import { orderFor, recordOf, studyOn } from "../../support/server-lab.ts";

async function labWith(script: ServerScript = {}, settings = {}) {
  const [lab, server] = [openLab(), await modelServer(script)];
  const reference = await lab.api("saveServer", orderFor([server], settings));
  const resume = async (study: string) => {
    await lab.api("resumeStudy", { study });
    return lab.api("awaitStudy", { study });
  };
  const close = async () => {
    await lab.engine.close();
    await server.close();
  };
  return { ...lab, server, reference, resume, [Symbol.asyncDispose]: close };
}

async function reportOf(lab: Pick<ReturnType<typeof openLab>, "api">, study: string) {
  const file = join(newFolder(), "report.html");
  await lab.api("writeStudyFile", { study, kind: "report", file });
  return readFileSync(file, "utf8");
}

/** From this request on, the server has another model. */
const swappingAt = (request: number, script: ServerScript) => (_chat: unknown, index: number) => {
  if (index >= request) script.models = ["other"];
  return undefined;
};

const undisturbed = await (async () => {
  await using lab = await labWith();
  return digestsOf(await lab.run(studyOn(lab.reference)));
})();

test.each([
  ["log-probabilities", {}, "probabilities", "label probabilities among the server"],
  [
    "none",
    { logprobs: 0 },
    "constrained",
    "constrained sampling, since the server gives no log-probabilities",
  ],
  ["five of them", { logprobs: 5 }, "constrained", "more than 5 answers, by constrained sampling"],
  ["no way to go on", { continues: false }, "constrained", "or a label such as 10"],
  ["a thinking model", { thinks: true, continues: false }, "constrained", "thought before each answer"],
  ["few parameters", { rejects: ["seed", "stop", "max_tokens", "min_p"] }, "probabilities", "took no seed"],
])(
  "on a server with %s, the ledger and the report say how choices were read",
  async (_, script, method, told) => {
    await using lab = await labWith(script);
    const ran = await lab.run(studyOn(lab.reference));
    const { header, ledger } = recordOf(lab, ran.runs[0]!.id);
    expect([ran.status, ran.runs[0]!.decisions.failed, header.model!.name]).toEqual(["done", 0, "mock"]);
    expect(new Set(ledger.map((entry) => entry.method))).toEqual(new Set([method, "text"]));
    for (const { answer } of ledger.filter((entry) => entry.method === "text"))
      expect(answer).toMatch(/^Message \w{8}\.$/);
    expect((await lab.api("status", { study: ran.study })).spent.modelCalls).toBe(ran.backing!.modelCalls);
    expect(await reportOf(lab, ran.study)).toContain(told);
    await lab.server.close();
    expect(digestsOf(await lab.api("replayStudy", { study: ran.study }))).toEqual(digestsOf(ran));
  },
);

test("sampled answers are cached by seed, and two servers that share a name share no answers", async () => {
  await using lab = await labWith({ logprobs: 0 });
  const study = studyOn(lab.reference, { "population.fixed": true, replicates: 2 });
  const first = await lab.run(study);
  expect(first.runs.map(({ decisions }) => decisions.cache)).toEqual([0, 0]);
  expect((await lab.run(study)).backing!.modelCalls).toBe(0);

  await using namesake = await modelServer({ logprobs: 0 });
  const other = await lab.api("saveServer", orderFor([namesake]));
  expect((await lab.run(studyOn(other, { "population.fixed": true }))).backing!.cachedCalls).toBe(0);
  expect(await lab.api("saveServer", orderFor([lab.server]))).toBe(lab.reference);
});

test("arms that run side by side pay once for a prompt that they share", async () => {
  await using lab = await labWith({ latencyMilliseconds: 5 });
  await lab.run(smokeOf("polarization", { "mind.kind": "model", "mind.model": lab.reference }));
  const sent = lab.server.seen.chats.map((chat) => JSON.stringify(chat));
  expect(new Set(sent).size).toBe(sent.length);
});

test("passing faults of every kind are retried, and change nothing", async () => {
  await using lab = await labWith({}, { timeoutSeconds: 1 });
  const faults = Object.values(FAULTS);
  lab.server.script.fault = (chat, index) =>
    index % 3 === 0 && chat.top_logprobs && !chat.messages.at(-1)!.content.endsWith("1")
      ? faults.pop()
      : undefined;
  expect([digestsOf(await lab.run(studyOn(lab.reference))), faults]).toEqual([undisturbed, []]);
});

test.each([
  ["tooMany", "server-rate-limit", /too many requests \(429\).*Slow down/],
  ["crash", "server-error", /error 500.*CUDA error/],
  ["hang", "server-timeout", /did not answer within 0.2 s/],
  ["truncated", "server-bad-reply", /cut short/],
  ["noLogprobs", "server-no-probabilities", /stopped giving log-probabilities/],
  ["oneLogprob", "server-no-probabilities", /or enough of them/],
  ["brokenOff", "server-bad-reply", /no whole chat completion.*Upstream died/],
] as const)(
  "a lasting fault (%s) pauses with its cause, and the run goes on as if unbroken",
  async (fault, code, cause) => {
    await using lab = await labWith();
    const allow = (timeoutSeconds: number) =>
      lab.engine.workspace.servers.save({ ...lab.engine.servers.get(lab.reference), timeoutSeconds });
    allow(fault === "hang" ? 0.2 : 60);
    lab.server.script.fault = (chat, index) => (index > 12 && chat.top_logprobs ? FAULTS[fault] : undefined);
    const paused = await lab.run(studyOn(lab.reference));
    expect(paused).toMatchObject({
      status: "paused",
      cause: { code, message: expect.stringMatching(cause) },
    });

    lab.server.script.fault = undefined;
    allow(60);
    expect(digestsOf(await lab.resume(paused.study))).toEqual(undisturbed);
  },
);

test("a prompt that is too long, or a server that changed its model, pauses at once", async () => {
  await using lab = await labWith();
  lab.server.script.fault = () => failing(400, "request exceeds the available context size");
  const paused = await lab.run(studyOn(lab.reference));
  expect(paused.cause!.code).toBe("prompt-too-long");

  lab.server.script.fault = swappingAt(26, lab.server.script);
  expect((await lab.resume(paused.study)).cause!.message).toMatch(/now serves other in place of mock/);
  const asked = lab.server.seen.chats.length;
  expect([(await lab.resume(paused.study)).cause!.code, lab.server.seen.chats.length]).toEqual([
    "server-other-model",
    asked,
  ]);
});

test("a pool shares the questions within its limits, and outlives two of its three servers", async () => {
  await using lab = openLab();
  const script = () => ({ latencyMilliseconds: 5 });
  await using dying = await modelServer(script());
  await using changing = await modelServer(script());
  await using steady = await modelServer(script());
  const reference = await lab.api("saveServer", orderFor([dying, changing, steady], {}, 2));
  dying.script.fault = (_, index) => (index === 9 ? () => void dying.close() : undefined);
  changing.script.fault = swappingAt(9, changing.script);
  expect(digestsOf(await lab.run(studyOn(reference)))).toEqual(undisturbed);
  expect([dying, changing, steady].map(({ seen }) => seen.mostAtOnce)).toEqual([2, 2, 2]);
  expect(changing.seen.chats.length).toBeLessThan(13);
});

test("Pause does not wait for a server, and a server's study does not wait for the local model", async () => {
  await using lab = await labWith({}, { timeoutSeconds: 300 });
  const release = vi.spyOn(lab.engine.slot, "unload");
  const probed = lab.server.seen.chats.length;
  lab.server.script.fault = () => FAULTS.hang;
  const study = await lab.api("startStudy", { document: studyOn(lab.reference) });
  await vi.waitUntil(() => lab.server.seen.chats.length > probed, { timeout: 60_000 });
  expect(lab.engine.queue.sittingOf(study)!.line).toBe("server");
  await expect(lab.api("removeModel", { reference: lab.reference })).rejects.toThrow("is in use");
  await lab.api("pauseStudy", { study });
  expect(await lab.api("status", { study })).toMatchObject({ status: "paused", cause: null });
  expect([release.mock.calls, lab.engine.slot.current]).toEqual([[], undefined]);
});

test("a study stops short of its cap in tokens or dollars, and goes on under a higher one", async () => {
  await using lab = await labWith({}, { inputPrice: 2, outputPrice: 10 });
  const probed = lab.server.seen.tokens;
  const { study, cause, usage } = await lab.run(studyOn(lab.reference, { "budget.tokens": 3000 }));
  expect(cause!.message).toMatch("The budget of 3,000 tokens is used up");
  expect(tokensOf(usage!)).toBe(lab.server.seen.tokens - probed);
  expect(tokensOf(usage!)).toSatisfy((tokens: number) => tokens > 2000 && tokens <= 3000);

  await lab.api("setBudget", { study, budget: { dollars: 0.01 } });
  const again = await lab.resume(study);
  expect([again.cause!.message, again.usage!.dollars <= 0.01]).toEqual([
    expect.stringContaining("$0.01 is used"),
    true,
  ]);

  await lab.api("setBudget", { study, budget: { dollars: 1 } });
  const done = await lab.resume(study);
  const { inputTokens, outputTokens, dollars } = done.usage!;
  expect([digestsOf(done), dollars]).toEqual([
    undisturbed,
    expect.closeTo((2 * inputTokens + 10 * outputTokens) / 1e6, 9),
  ]);
  expect(await reportOf(lab, study)).toContain(`${inputTokens.toLocaleString("en")} tokens read`);
  expect(tokensOf((await lab.api("servers", {})).servers[0]!.usage)).toBe(lab.server.seen.tokens);
});

test("the cap holds by estimate where a server counts nothing, and a cap without prices is warned of", async () => {
  await using lab = await labWith({ countsTokens: false });
  const document = studyOn(lab.reference, { "budget.tokens": 3000, "budget.dollars": 1 });
  expect((await lab.api("checkStudy", { document })).warnings.join()).toContain("mock has no prices");
  const { cause, usage } = await lab.run(document);
  expect([cause!.code, usage!.estimatedTokens]).toEqual(["budget-spent", tokensOf(usage!)]);
});

test("a study stored before budgets had tokens opens with no such limit", async () => {
  await using lab = openLab();
  const { study } = await lab.run(smokeOf("dictator"));
  lab.engine.workspace.amend(study, { budget: { minutes: 3, modelCalls: 7 } as never });
  expect((await lab.api("status", { study })).budget).toEqual({
    minutes: 3,
    modelCalls: 7,
    tokens: 0,
    dollars: 0,
  });
});

test("the form sends nothing until it is asked to time the model", async () => {
  await using lab = await labWith({ latencyMilliseconds: 2 }, { inputPrice: 1 });
  const [document, probed] = [studyOn(lab.reference), lab.server.seen.headers.length];
  await Promise.all([
    lab.api("checkStudy", { document }),
    lab.api("freezeStudy", { document }),
    lab.api("models", {}),
  ]);
  expect(await lab.api("departures", { document })).toEqual([
    expect.stringContaining(lab.server.address.slice(7)),
  ]);
  expect(await lab.api("departures", { document: smokeOf("poll") })).toEqual([]);
  expect([await lab.api("estimate", { document }), lab.server.seen.headers.length]).toEqual([null, probed]);
  await lab.api("measureSpeed", { document });
  const { devices, dollars } = (await lab.api("estimate", { document }))!;
  const share = dollars! / (await lab.run(document)).usage!.dollars;
  expect([devices, share > 0.5 && share < 2]).toEqual([["a model server"], true]);
});

test("without log-probabilities, a server still teaches a mixture and passes through a check", async () => {
  await using lab = await labWith({ logprobs: 0 });
  const mixed = await lab.run(
    studyOn(lab.reference, { "mind.kind": "mixture", "mind.mixture.training": 20 }),
  );
  expect([mixed.status, mixed.runs[0]!.decisions.failed]).toEqual(["done", 0]);
  const { sections } = await lab.api("checkModel", { reference: lab.reference, size: "quick" });
  const figures = sections.flatMap((section) => section.figures.map(({ id }) => id));
  expect(figures).toContain("persona.constrained");
  expect(figures.join()).not.toMatch(/probabilities|validMass/);
});

test("a study says what it waits for, and its server cannot be edited into another one meanwhile", async () => {
  await using lab = await labWith();
  lab.server.script.fault = () => failing(429, "Slow down", "100");
  const study = await lab.api("startStudy", { document: studyOn(lab.reference) });
  const notes = async () => (await lab.api("status", { study })).notes;
  await expect.poll(notes, { timeout: 60_000 }).toEqual([expect.stringMatching(/Slow down.*asked again/)]);
  await lab.api("pauseStudy", { study });

  Object.assign(lab.server.script, { fault: undefined, logprobs: 0 });
  const order = { ...orderFor([lab.server]), replaces: lab.reference };
  expect((await lab.api("testServer", order))[0]!.found!.isChanged).toBe(true);
  await expect(lab.api("saveServer", order)).rejects.toThrow("an unfinished study needs it");
  lab.server.script.logprobs = undefined;
  expect(digestsOf(await lab.resume(study))).toEqual(undisturbed);
});

test("a server that gives three log-probabilities has a scale of eleven sampled", async () => {
  await using lab = await labWith({ logprobs: 3 });
  const { header, ledger } = recordOf(lab, (await lab.run(studyOn(lab.reference))).runs[0]!.id);
  expect(header.model!.server!.topLogprobs).toBe(3);
  expect(new Set(ledger.map(({ method }) => method))).toEqual(new Set(["constrained", "text"]));
});
