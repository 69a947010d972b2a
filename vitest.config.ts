import { defineConfig } from "vitest/config";

const WITH_A_MODEL = ["test/model/*.test.ts", "test/contract/real-model.test.ts"];
const limits = { testTimeout: 240_000, hookTimeout: 120_000 };

export default defineConfig({
  test: {
    globalSetup: "test/support/setup.ts",
    projects: [
      {
        test: {
          ...limits,
          name: "quick",
          include: ["test/**/*.test.ts"],
          exclude: WITH_A_MODEL,
          maxWorkers: 2,
        },
      },
      // llama.cpp slows several times over when it shares a core, so these come after, one at a time.
      {
        test: { ...limits, name: "model", include: WITH_A_MODEL, maxWorkers: 1, sequence: { groupOrder: 1 } },
      },
    ],
  },
});
