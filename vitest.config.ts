import { defineConfig } from "vitest/config";

// Projects start in the order of their names, so that short files fill both cores to the end.
const LONGEST = ["test/contract/{faults,real-model}.test.ts"];
const WITH_A_MODEL = ["test/model/*.test.ts"];
// Files share a process, so the engine is loaded once and its threads stay warm.
const shared = {
  testTimeout: 240_000,
  hookTimeout: 120_000,
  maxWorkers: 2,
  isolate: false,
  unstubEnvs: true,
};

export default defineConfig({
  test: {
    globalSetup: "test/support/setup.ts",
    projects: [
      { test: { ...shared, name: "longest", include: LONGEST } },
      { test: { ...shared, name: "model", include: WITH_A_MODEL } },
      {
        test: {
          ...shared,
          name: "quick",
          include: ["test/**/*.test.ts"],
          exclude: [...LONGEST, ...WITH_A_MODEL],
        },
      },
    ],
  },
});
