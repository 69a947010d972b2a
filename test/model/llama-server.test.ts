import { expect, test } from "vitest";
import { totalVariation } from "../../engine/kernel/shares.ts";
import { digestsOf, openLab } from "../support/lab.ts";
import { orderFor, recordOf, studyOn } from "../support/server-lab.ts";
import { findProgram, freePort, startService } from "../support/services.ts";

const program = findProgram("llama-server", "Install llama.cpp from conda-forge, and put it on the PATH.");
const path = process.env.TEST_MODEL;
const KEY = "a-key-for-the-test";

const prompt = (ending: string, lead = "Answer: ") => ({
  instructions: "Be brief.",
  context: "",
  ending,
  lead,
});

test.skipIf(!program || !path)(
  "llama-server answers as the same file does here, and its run replays",
  async () => {
    const port = String(await freePort());
    const flags = ["-m", path!, "--port", port, "--api-key", KEY, "-t", "1", "-np", "2", "-c", "2048"];
    const env = { ...process.env, MKL_NUM_THREADS: "1" };
    await using server = await startService(
      program!,
      [...flags, "--no-op-offload"],
      /server is listening/,
      env,
    );
    await using lab = openLab();
    const order = orderFor([{ address: `http://127.0.0.1:${port}` }], {}, 2);
    await expect(lab.api("saveServer", { ...order, key: "another" })).rejects.toThrow(
      "does not accept the key",
    );
    const reference = await lab.api("saveServer", { ...order, key: KEY });
    const abilities = { topLogprobs: 20, continues: true, enforcesFormat: true, thinks: false, refuses: [] };
    expect(lab.engine.servers.get(reference).abilities).toMatchObject(abilities);

    const served = await lab.engine.models.load(reference, 0);
    const local = await lab.engine.models.load(await lab.api("addModel", { model: path! }), 512);
    const points = Array.from({ length: 11 }, (_, point) => String(point));
    for (const request of [
      { prompt: prompt("Rate ice cream from 0 to 10. Answer with one number."), labels: points },
      {
        prompt: prompt("Which is a fruit?\nA. Stone\nB. Apple\nAnswer with one letter."),
        labels: ["A", "B"],
      },
    ]) {
      const [there, here] = [await served.weigh(request), await local.weigh(request)];
      expect(Math.min(...there.probabilities)).toBeGreaterThan(0);
      expect(totalVariation(there.probabilities, here.probabilities)).toBeLessThan(0.08);
    }
    await local.dispose();
    const sampling = { seed: 1, temperature: 1, maxTokens: 8 };
    const chosen = await served.write({
      prompt: prompt("Pick 9 or 10."),
      ...sampling,
      format: { oneOf: ["9", "10"] },
    });
    expect(["9", "10"]).toContain(chosen.text);
    const said = await served.write({ prompt: prompt("Greet me.", '"'), ...sampling, stopAt: ['"'] });
    expect(said.text).toMatch(/^[^"]+$/);

    const ran = await lab.run(
      studyOn(reference, { "population.agents": 2, "mind.drawOneOrder": true }, "dictator"),
    );
    expect(ran.runs[0]).toMatchObject({ status: "done", decisions: { failed: 0 } });
    expect(recordOf(lab, ran.runs[0]!.id).ledger[0]!.method).toBe("probabilities");
    await server.stop("SIGKILL");
    expect(digestsOf(await lab.api("replayStudy", { study: ran.study }))).toEqual(digestsOf(ran));
  },
);
