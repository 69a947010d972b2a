import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { afterEach, expect, test, vi } from "vitest";
import { Downloads } from "../../../engine/minds/models/downloads.ts";
import { newFolder } from "../../support/files.ts";
import { startHub } from "../../support/hub.ts";

const REFERENCE = "hf:maker/model/model.gguf";
const content = randomBytes(48e6);

async function hubInUse() {
  const hub = await startHub(content);
  vi.stubEnv("HF_ENDPOINT", hub.url);
  return hub;
}

afterEach(() => vi.unstubAllEnvs());

test("a download reports progress, stops, and resumes after a restart without starting over", async () => {
  using hub = await hubInUse();
  hub.chunkMilliseconds = 60;
  const folder = newFolder();
  const first = new Downloads(folder);
  const fetching = first.fetch(REFERENCE);
  await vi.waitUntil(() => first.state(REFERENCE).downloadedBytes > 0.6 * content.length, {
    timeout: 60_000,
  });
  expect(first.state(REFERENCE)).toMatchObject({ status: "downloading", totalBytes: content.length });
  await first.stop(REFERENCE);
  await fetching;

  const second = new Downloads(folder);
  expect(second.state(REFERENCE)).toMatchObject({ status: "stopped", error: null });
  expect(second.pathOf(REFERENCE)).toBeUndefined();
  Object.assign(hub, { chunkMilliseconds: 0, sentBytes: 0 });
  await second.fetch(REFERENCE);
  expect(readFileSync(second.pathOf(REFERENCE)!).equals(content)).toBe(true);
  expect(hub.sentBytes).toBeLessThan(0.8 * content.length);

  await second.remove(REFERENCE);
  expect(second.state(REFERENCE).status).toBe("absent");
});

test("a missing file and an unreachable hub are reported", async () => {
  const downloads = new Downloads(newFolder());
  {
    using _ = await hubInUse();
    await expect(downloads.fetch("hf:maker/absent/model.gguf")).rejects.toThrow(/download failed.*404/s);
  }
  await expect(downloads.fetch(REFERENCE)).rejects.toThrow("cannot be reached");
  expect(downloads.state(REFERENCE)).toMatchObject({
    status: "absent",
    error: expect.stringContaining("download failed"),
  });
});

test("an address must have the hub's form", () => {
  expect(() => new Downloads(newFolder()).pathOf("hf:..\\..\\x")).toThrow("is not an address");
});
