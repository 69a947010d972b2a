import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "test/desktop",
  testMatch: "*.spec.ts",
  globalSetup: "./test/support/setup.ts",
  workers: 2,
  timeout: 420_000,
  expect: { timeout: 60_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
});
