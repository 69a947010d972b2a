import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";
import { fingerprintOf } from "./engine/cluster/fingerprint.ts";
import manifest from "./package.json" with { type: "json" };
import { noticesPlugin } from "./packaging/notices-plugin.ts";

/** Everything else is bundled, which is why most libraries are development dependencies. */
const external = ["electron", ...Object.keys(manifest.dependencies)];
const notices = noticesPlugin();

export default defineConfig({
  plugins: [react(), notices],
  root: "renderer",
  base: "./",
  logLevel: "warn",
  builder: { sharedConfigBuild: true },
  worker: { format: "es", plugins: () => [notices] },
  environments: {
    client: {
      // Nothing is inlined, because the content policy forbids `data:` fonts and scripts.
      build: {
        outDir: "../dist/renderer",
        emptyOutDir: true,
        assetsInlineLimit: 0,
        chunkSizeWarningLimit: 1200,
      },
    },
    node: {
      consumer: "server",
      define: { BUILT_FINGERPRINT: JSON.stringify(fingerprintOf(import.meta.dirname)) },
      resolve: { noExternal: true, external },
      build: {
        outDir: "../dist/node",
        emptyOutDir: true,
        target: "node24",
        rolldownOptions: {
          input: {
            main: "electron/main.ts",
            "utility-process": "engine/hosts/utility-process.ts",
            "run-worker": "engine/hosts/run-worker.ts",
            "crew-worker": "engine/hosts/crew-worker.ts",
            cli: "engine/hosts/cli/main.ts",
            bin: "engine/hosts/cli/bin.ts",
          },
          output: { entryFileNames: "[name].js", chunkFileNames: "[name]-[hash].js" },
        },
      },
    },
    // A sandboxed preload script must be a single CommonJS file.
    preload: {
      consumer: "server",
      resolve: { noExternal: true, external },
      build: {
        outDir: "../dist/node",
        emptyOutDir: false,
        rolldownOptions: {
          input: "electron/preload.ts",
          output: { format: "cjs", entryFileNames: "preload.cjs" },
        },
      },
    },
  },
});
