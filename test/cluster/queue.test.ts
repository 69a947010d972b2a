import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { describe, expect, test, vi } from "vitest";
import { parseQueueUrl, partsOf } from "../../engine/cluster/address.ts";
import { Parcels } from "../../engine/cluster/parcels.ts";
import { InputError, messageOf } from "../../engine/errors.ts";
import { newCertificate } from "../support/certificate.ts";
import { REDIS, startRedis, startWorker } from "../support/cluster.ts";
import { newFolder } from "../support/files.ts";
import { openLab, smokeOf } from "../support/lab.ts";
import { fc } from "../support/properties.ts";
import { freePort } from "../support/services.ts";

describe("a queue's address", () => {
  test.each([
    ["lab", "redis://lab:6379"],
    [" REDIS://Lab:7000/ ", "redis://lab:7000"],
    ["valkeys://default:pw@lab/0", "rediss://lab:6379"],
    ["redis://ada:pw@[::1]:1/3", "redis://ada:@[::1]:1/3"],
  ])("%s is %s", (typed, address) => expect(parseQueueUrl(typed).address).toBe(address));

  test("with one word before the @ is refused, since that may be a password", () =>
    expect(() => parseQueueUrl("redis://hunter2@lab")).toThrow("one word before the @"));

  test("gives back any user and password, and keeps the password out of the address", () => {
    const text = fc.string({ unit: "grapheme", minLength: 1 });
    fc.assert(
      fc.property(text, text, (user, password) => {
        const [name, secret] = [user, password].map(encodeURIComponent);
        const parsed = parseQueueUrl(`rediss://${name}:${secret}@lab:1`);
        expect(parsed).toEqual({ address: `rediss://${name}:@lab:1`, password });
        expect(partsOf(parsed.address)).toEqual({ host: "lab", port: 1, db: 0, username: user, isTls: true });
      }),
    );
  });

  test("is read to one spelling or refused, and a refusal never repeats it", () => {
    const piece = fc.constantFrom(
      "redis://",
      "http://",
      "hunter2",
      ":",
      "@",
      "/",
      "%",
      "?",
      "#",
      "1",
      "[",
      " ",
    );
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 8 }), (pieces) => {
        let address: string;
        try {
          ({ address } = parseQueueUrl(pieces.join("")));
        } catch (error) {
          expect([error instanceof InputError, messageOf(error).includes("hunter2")]).toEqual([true, false]);
          return;
        }
        expect(parseQueueUrl(address)).toEqual({ address, password: undefined });
      }),
      { numRuns: 1000 },
    );
  });
});

describe.runIf(REDIS)("a queue", () => {
  test("that cannot be used says why, and starts no study", async () => {
    await using redis = await startRedis({ password: "right" });
    await using lab = openLab();
    const start = (queue: string) => lab.api("startStudy", { document: smokeOf("polarization"), queue });
    await expect(start(`127.0.0.1:${await freePort()}`)).rejects.toThrow("Nothing is listening");
    await expect(start(redis.address)).rejects.toThrow("It needs a password");
    await expect(start(redis.url.replace("right", "wrong"))).rejects.toThrow(
      "password or the user's name is wrong",
    );
    await expect(start(`${redis.url}/99`)).rejects.toThrow("no database of that number");
    expect(await lab.api("studies", {})).toEqual([]);

    await using fresh = openLab();
    vi.stubEnv("POPULACE_QUEUE_PASSWORD", "right");
    expect((await fresh.api("workers", { queue: redis.address })).workers).toEqual([]);
  });

  test("with TLS and a password runs a study, once its certificate is trusted", async () => {
    const tls = newCertificate();
    await using redis = await startRedis({ password: "p@ss word", tls });
    await using lab = openLab();
    await expect(lab.api("workers", { queue: redis.url })).rejects.toThrow("not from a trusted authority");
    await expect(lab.api("workers", { queue: redis.url.replace("rediss", "redis") })).rejects.toThrow(
      "it wants TLS",
    );
    await expect(lab.api("saveCluster", { url: redis.url, certificate: "hello" })).rejects.toThrow(
      "PEM form",
    );

    await lab.api("saveCluster", { url: redis.url, certificate: readFileSync(tls.certificate, "utf8") });
    expect(JSON.stringify(await lab.api("cluster", {}))).not.toContain("p@ss");
    const env = {
      ...process.env,
      NODE_EXTRA_CA_CERTS: tls.certificate,
      POPULACE_QUEUE_PASSWORD: "p@ss word",
    };
    await using _worker = await startWorker(redis.address, "secure", [], env);
    const study = await lab.api("startStudy", { document: smokeOf("polarization"), queue: redis.address });
    expect((await lab.api("awaitStudy", { study })).status).toBe("done");
  });

  test("carries a file of several pieces, and never gives one that has lost or changed a piece", async () => {
    await using redis = await startRedis();
    const [content, path] = [randomBytes(3_000_000), join(newFolder(), "copy")];
    await redis.inspect(async (client) => {
      const parcels = new Parcels(client);
      await parcels.put("parcel", Readable.from([content]));
      expect([await parcels.saveAs("parcel", path), readFileSync(path).equals(content)]).toEqual([
        true,
        true,
      ]);
      await client.hset("parcel", "1", randomBytes(100));
      expect(await parcels.saveAs("parcel", path)).toBe(false);
      await client.hdel("parcel", "0");
      expect(await parcels.has("parcel")).toBe(false);
    });
  });
});
