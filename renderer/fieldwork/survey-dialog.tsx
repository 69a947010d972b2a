import { Divider } from "@mui/material";
import { useState } from "react";
import { membersOf, valueAt, type Field } from "../../engine/api/shared.ts";
import { useAction, useEngine } from "../api/queries.ts";
import { newEntry } from "../design/entries.ts";
import { FieldGrid } from "../design/field-grid.tsx";
import { firstProblem, FormContext, useForm } from "../design/form-context.ts";
import { QuestionnaireImport } from "../design/questionnaire-import.tsx";
import { Departures } from "../connections/departures.tsx";
import { useReadyModels } from "../models/model-chooser.tsx";
import type { Results, Status } from "../study/results.ts";
import { FormDialog } from "../widgets/form-dialog.tsx";
import { Row, Waiting } from "../widgets/layout.tsx";
import { Select } from "../widgets/select.tsx";
import type { Fieldwork } from "./rounds.tsx";
import { AudienceFields, Pickers, QUESTIONNAIRE, useSampleForm } from "./sample-form.tsx";

const RULES = "rules";

type Questionnaire = Fieldwork["surveys"][number]["order"]["questionnaire"];

interface Props {
  status: Status;
  results: Results;
  fieldwork: Fieldwork;
  onStart: (round: number) => void;
  onClose: () => void;
}

function Builder({ list, earlier }: { list: Field; earlier: Questionnaire[] }) {
  const { set } = useForm();
  // The list of questions forgets which are open when another questionnaire takes its place.
  const [loads, setLoads] = useState(0);
  const load = ({ title, items }: Omit<Questionnaire, "id">) => {
    set(QUESTIONNAIRE, { id: "survey", title, items });
    setLoads(loads + 1);
  };
  return (
    <>
      <Row wrap>
        {earlier.length > 0 && (
          <Select
            label="Start from"
            value=""
            options={earlier.map(({ title }, index) => [String(index), title])}
            onChange={(index) => load(earlier[Number(index)]!)}
            sx={{ width: 200 }}
          />
        )}
        <QuestionnaireImport onImport={load} />
      </Row>
      <FieldGrid
        key={loads}
        fields={membersOf(list, 0).filter(({ path }) => path !== `${QUESTIONNAIRE}.id`)}
      />
    </>
  );
}

function SurveyForm({ status, results, fieldwork, list, onStart, onClose }: Props & { list: Field }) {
  const models = useReadyModels();
  const { mind } = results.study;
  const [picked, pick] = useState(mind.kind === "rules" ? RULES : mind.model);
  const [blank] = useState(() => newEntry(list, [], null));
  const { form, request, isReady, pickers } = useSampleForm(
    status,
    results,
    blank,
    picked === RULES ? "rules" : "model",
  );
  const start = useAction("startSurvey", { showsItsError: true });
  const ofStudy = (valueAt(results.study, list.path) ?? []) as Questionnaire[];
  return (
    <FormDialog
      title="Field a survey"
      explanation="Agents answer as they were at that moment, and the run stays as it is. To use answers as an outcome, put a wave on a study's timeline."
      action="Field the survey"
      isReady={isReady}
      problem={firstProblem(form)}
      state={start}
      onSubmit={() =>
        start.mutate({ ...request, model: picked === RULES ? null : picked }, { onSuccess: onStart })
      }
      onClose={onClose}
    >
      <Pickers>
        {pickers}
        <Select
          label="Answered by"
          value={picked}
          options={[[RULES, "Rules"], ...models]}
          onChange={pick}
          sx={{ flex: 1, minWidth: 180 }}
        />
      </Pickers>
      <Departures models={[picked]} />
      {form && (
        <FormContext value={form}>
          <Divider />
          <Builder
            list={list}
            earlier={[...ofStudy, ...fieldwork.surveys.map(({ order }) => order.questionnaire)]}
          />
          <Divider />
          <AudienceFields />
        </FormContext>
      )}
    </FormDialog>
  );
}

export function SurveyDialog(props: Props) {
  const { data, error } = useEngine("declarations", {}, { isLasting: true });
  const list = data?.systems.flatMap(({ fields }) => fields).find(({ noun }) => noun === "questionnaire");
  return list ? <SurveyForm {...props} list={list} /> : <Waiting error={error} />;
}
