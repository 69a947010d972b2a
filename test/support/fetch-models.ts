/** Fetches the test models ahead of the tests, which otherwise do so when they start. */
import { fetchTestEmbedder } from "./test-embedder.ts";
import { fetchTestModel } from "./test-model.ts";

await Promise.all([
  process.env.TEST_MODEL ?? fetchTestModel(),
  process.env.TEST_EMBEDDER ?? fetchTestEmbedder(),
]);
