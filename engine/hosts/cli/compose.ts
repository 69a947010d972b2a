import { readFileSync, statSync } from "node:fs";
import { InputError, messageOf } from "../../errors.ts";
import type { Catalogue } from "../../inputs/catalogue.ts";
import { HOUR } from "../../kernel/calendar.ts";
import { withOnlyArms } from "../../study/design/arms.ts";
import { checkStudy, invalidStudy, parseStudy } from "../../study/design/check.ts";
import { valueAt, withValue, withValues } from "../../study/design/paths.ts";
import type { Study } from "../../study/design/schema.ts";
import { modelKindFor } from "../../study/design/size.ts";
import { endTimeOf } from "../../study/run/stage.ts";
import { WAVE } from "../../systems/survey/system.ts";
import {
  decodeStudyFile,
  readTemplate,
  refuseLargeFile,
  templateIds,
} from "../../study/design/study-file.ts";

export interface StudyFlags {
  mind?: string;
  model?: string;
  smoke?: boolean;
  agents?: number;
  replicates?: number;
  seed?: number;
  population?: string;
  city?: string;
  network?: string;
  survey?: string;
  arm?: string[];
  set?: [path: string, value: unknown][];
}

function readDocument(source: string): unknown {
  if (templateIds().includes(source)) return readTemplate(source);
  try {
    refuseLargeFile(source, statSync(source).size);
    return decodeStudyFile(source, readFileSync(source));
  } catch (error) {
    if (error instanceof InputError) throw error;
    const templates = templateIds().join(", ");
    throw new InputError(
      "no-such-study",
      `${source} is neither a template (${templates}) nor a readable file: ${messageOf(error)}`,
    );
  }
}

/** Adds an imported questionnaire, and a wave of it at the end of the run. */
function withLastWave(study: Study, imported: string, catalogue: Catalogue): Study {
  const { title, items } = catalogue.get("survey", imported).description;
  const path = "systems.survey.questionnaires";
  const questionnaires = [...((valueAt(study, path) ?? []) as unknown[]), { id: "imported", title, items }];
  const wave = {
    id: "imported",
    action: WAVE,
    atHour: endTimeOf(study) / HOUR,
    settings: { questionnaire: "imported" },
  };
  return parseStudy(
    withValues(study, { [path]: questionnaires, timeline: [...study.timeline, wave] }),
    catalogue,
  );
}

/** The study that `run` is asked for: the template or file, then `--smoke`, the other flags and `--set`. */
export function composeStudy(source: string, flags: StudyFlags, catalogue: Catalogue): Study {
  const read = readDocument(source);
  const { study: filledIn, issues } = checkStudy(read, catalogue);
  if (typeof read !== "object" || read === null || Array.isArray(read)) throw invalidStudy(issues);
  if (filledIn === null && flags.smoke) throw invalidStudy(issues);

  const network =
    flags.network === undefined ? undefined : catalogue.get("network", flags.network).description;
  const fromFlags = {
    "mind.kind":
      flags.mind ?? (flags.model === undefined ? undefined : filledIn ? modelKindFor(filledIn) : "model"),
    "mind.model": flags.model,
    "population.agents": flags.agents ?? (flags.smoke ? undefined : network?.counts.nodes),
    "network.shape": network && "imported",
    "network.source": network?.id,
    "population.source": flags.population,
    "systems.city.map": flags.city,
    replicates: flags.replicates,
    seed: flags.seed,
  };
  // A file that does not fit the schema may yet be mended by a flag.
  let document = flags.smoke ? withValues(filledIn!, filledIn!.smoke) : (filledIn ?? read);
  for (const [path, value] of [...Object.entries(fromFlags), ...(flags.set ?? [])]) {
    if (value !== undefined) document = withValue(document, path, value);
  }
  const parsed = parseStudy(document, catalogue);
  const study = flags.survey === undefined ? parsed : withLastWave(parsed, flags.survey, catalogue);
  return flags.arm === undefined ? study : withOnlyArms(study, flags.arm);
}
