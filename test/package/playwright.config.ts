import { defineConfig } from "@playwright/test";

export default defineConfig({
  globalSetup: "../support/setup.ts",
  outputDir: "../../test-results",
  workers: 1,
  timeout: 600_000,
  expect: { timeout: 60_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
});
