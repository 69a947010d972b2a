import { sum } from "simple-statistics";
import { SHIPPED_ONLY } from "../inputs/catalogue.ts";
import type { LanguageModel } from "../minds/language-model.ts";
import { smallStage } from "../study/planning/rehearsal.ts";
import { runUnrecorded } from "../study/run/stage.ts";
import { readTemplate } from "../study/design/study-file.ts";
import { figureOf, type Figure } from "./figure.ts";
import { overClusters } from "./measure.ts";
import type { Method } from "./methods.ts";
import { recordingMind } from "./panel.ts";
import type { Game } from "./probe.ts";

function meanShare(distribution: number[]): number {
  return sum(distribution.map((weight, step) => (weight * step) / (distribution.length - 1)));
}

/** Plays one arm of a template. The figures come from the players' distributions, which are steadier than their draws. */
export async function play(game: Game, model: LanguageModel, method: Method, pairs: number) {
  const study = readTemplate(game.template);
  const stage = smallStage(study, game.arm, 2 * pairs, SHIPPED_ONLY);
  const { mind, entries } = recordingMind(stage, model, method);
  await runUnrecorded(stage.simulate(mind));

  const { values, source } = study.references[0]!;
  return game.figures.map(({ outcome, title, question, option, meaning }): Figure => {
    const moves = entries
      .filter((entry) => entry.question === question && entry.answer !== null)
      .sort((a, b) => a.agent - b.agent)
      .map(({ agent, answer }) => ({
        cluster: agent,
        value: option === undefined ? meanShare(answer as number[]) : (answer as number[])[option]!,
      }));
    const people = { value: values[game.arm]![outcome]!, source };
    return figureOf({ id: `${game.template}.${outcome}`, title, meaning, people }, overClusters(moves));
  });
}
