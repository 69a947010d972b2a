import { z } from "zod";
import { cascadesIn } from "../analysis/social/cascades.ts";
import { FEED_FILTERS, feedPage } from "../analysis/social/feed.ts";
import { graphOf } from "../analysis/social/graph.ts";
import { storiesIn } from "../analysis/social/journals.ts";
import { NETWORK_FILES, type NetworkFile } from "../analysis/social/network-files.ts";
import { levelsAt, networkAt, structureOf } from "../analysis/social/network.ts";
import { catchUpWithPlatform, platformOf } from "../analysis/social/platform-record.ts";
import { tiesOf } from "../analysis/social/ties.ts";
import { toColumns } from "./columns.ts";
import { handler, identifier, ofRun, page, search, wholeNumber } from "./handler.ts";

const time = wholeNumber.optional();
const fileName = z.enum(Object.keys(NETWORK_FILES) as NetworkFile[]);

export const socialHandlers = {
  graph: handler({ run: identifier }, async ({ engine }, input) => {
    using run = engine.runs.open(input.run);
    run.requireIndividuals();
    await catchUpWithPlatform(run);
    return { run: run.id, ...graphOf(run) };
  }),

  levels: ofRun({ variable: identifier, time: wholeNumber }, (run, input) =>
    levelsAt(run, input.variable, input.time),
  ),

  structure: ofRun({ at: z.enum(["start", "end"]) }, (run, { at }) => structureOf(run, at)),

  networkFile: ofRun({ name: fileName, time }, (run, input) =>
    NETWORK_FILES[input.name](run.stage.cast.people, networkAt(run, input.time)),
  ),

  /** For each story, everyone whom it reached, in order. */
  cascades: ofRun({}, (run) => {
    const { people } = run.stage.cast;
    const cascades = cascadesIn(platformOf(run));
    const stories = storiesIn(platformOf(run)).map((story) => ({
      ...story,
      hearers: toColumns(
        (cascades.get(story.story) ?? []).map((hearer) =>
          Object.assign(hearer, { name: people.name(hearer.agent) }),
        ),
      ),
    }));
    return { agents: people.size, latestTime: run.latestTime, stories };
  }),

  messages: ofRun(
    { time, search, only: z.enum(FEED_FILTERS), agent: wholeNumber.optional(), ...page },
    feedPage,
  ),

  ties: ofRun({ agent: wholeNumber, time }, (run, input) => tiesOf(run, input.agent, input.time)),
};
