import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "test/desktop",
  testMatch: "*.spec.ts",
  globalSetup: "./test/support/setup.ts",
  workers: 1,
  timeout: 420_000,
  expect: { timeout: 30_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
});
