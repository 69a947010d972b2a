import { defineConfig } from "@playwright/test";

/** These start first, so that short tests fill both cores to the end. */
const LONG = ["whole-job.spec.ts", "social.spec.ts"];

export default defineConfig({
  testDir: "test/desktop",
  projects: [
    { name: "long", testMatch: LONG },
    { name: "short", testMatch: "*.spec.ts", testIgnore: LONG },
  ],
  fullyParallel: true,
  globalSetup: "./test/support/setup.ts",
  workers: 2,
  timeout: 420_000,
  expect: { timeout: 60_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
});
