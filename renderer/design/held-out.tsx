import PollIcon from "@mui/icons-material/PollOutlined";
import { Button } from "@mui/material";
import { useMutation } from "@tanstack/react-query";
import { PopulaceError, valueAt, withValue, withValues, type Study } from "../../engine/api/shared.ts";
import { call } from "../api/connection.ts";
import { DAY, HOUR } from "../app/format.ts";
import { notify } from "../app/notices.tsx";
import { Heading, Row } from "../widgets/layout.tsx";
import { unusedId } from "./draft.ts";
import { defaultsOf, newEntry } from "./entries.ts";
import { useForm, type Form } from "./form-context.ts";

const QUESTIONNAIRES = "systems.survey.questionnaires";
const WAVE = "survey.wave";
/** The id of the questionnaire, and of the wave, that hold the held-out questions. */
const HELD_OUT = "held-out";
const MOST_OFFERED = 12;

type Item = { id: string; column: string };
type Questionnaire = { id: string; items: Item[] };

const questionnairesIn = (study: Study) => (valueAt(study, QUESTIONNAIRES) ?? []) as Questionnaire[];

async function answersOf(study: Study, column: string): Promise<string[] | undefined> {
  const answers = await call("columnAnswers", { population: study.population.source, column });
  return answers?.map(({ label }) => label);
}

/** A single choice that is compared with a column takes that column's answers, unless the user has typed their own. */
export async function offerAnswersOf({ study, change }: Form, item: string, column: string): Promise<void> {
  const {
    type,
    options,
    column: earlier,
  } = valueAt(study, item) as Item & { type: string; options: string[] };
  if (column === "" || type !== "single" || (options.length > 0 && earlier === "")) return;
  const answers = await answersOf(study, column);
  if (answers) change((latest) => withValue(latest, `${item}.options`, answers));
}

function withQuestion({ declared, names }: Form, study: Study, question: Omit<Item, "id"> & object): Study {
  const list = declared.systems.flatMap(({ fields }) => fields).find(({ path }) => path === QUESTIONNAIRES)!;
  const all = questionnairesIn(study);
  const own = all.find(({ id }) => id === HELD_OUT);
  const items = own?.items ?? [];
  const blank = newEntry(
    list.members!.find(({ path }) => path === "items")!,
    items,
    names,
  ) as Item;
  const item = { ...blank, ...question };
  const questionnaire = { title: "Held-out questions", ...own, id: HELD_OUT, items: [...items, item] };
  const isFielded = study.timeline.some(({ settings }) => settings.questionnaire === HELD_OUT);
  const wave = {
    ...defaultsOf(declared.interventions.find(({ action }) => action === WAVE)!.fields, names),
    id: unusedId("wave", study.timeline),
    action: WAVE,
    atHour: Math.round(study.durationDays * DAY) / HOUR,
    settings: { questionnaire: HELD_OUT },
  };
  return withValues(study, {
    [QUESTIONNAIRES]: own ? all.with(all.indexOf(own), questionnaire) : [...all, questionnaire],
    timeline: isFielded ? study.timeline : [...study.timeline, wave],
  });
}

/** Offers a question for each column that was held out at import, and that the study does not ask yet. */
export function HeldOutColumns() {
  const form = useForm();
  const { study, inputs, change } = form;
  const asked = questionnairesIn(study).flatMap(({ items }) => items.map(({ column }) => column));
  const columns = inputs.populations.find(({ id }) => id === study.population.source)?.columns ?? [];
  const waiting = columns.filter(({ id, use }) => use === "heldOut" && !asked.includes(id));
  const asking = useMutation({
    async mutationFn({ id, title }: (typeof columns)[number]) {
      const options = await answersOf(study, id);
      if (!options)
        throw new PopulaceError(
          "too-many-answers",
          `${title} has too many different answers to offer as a choice.`,
        );
      const question = { column: id, text: title, options };
      change((latest) => withQuestion(form, latest, question));
      notify(
        "success",
        "The question is under Surveys, and is asked at the end. Word it as the people read it.",
      );
    },
  });
  if (waiting.length === 0) return null;
  return (
    <>
      <Heading
        level="h3"
        title="Held-out columns"
        subtitle="Agents are not told these. Ask them, and their answers are compared with the people's own."
      />
      <Row wrap>
        {waiting.slice(0, MOST_OFFERED).map((column) => (
          <Button key={column.id} size="small" startIcon={<PollIcon />} onClick={() => asking.mutate(column)}>
            Ask about {column.title}
          </Button>
        ))}
      </Row>
    </>
  );
}
