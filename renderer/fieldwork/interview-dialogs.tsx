import { Autocomplete, Divider, TextField } from "@mui/material";
import { useState } from "react";
import { useAction, useEngine } from "../api/queries.ts";
import { Departures } from "../connections/departures.tsx";
import { firstProblem, FormContext } from "../design/form-context.ts";
import { ModelOffer, useModelChoice } from "../models/model-offer.tsx";
import type { Results, Status } from "../study/results.ts";
import { begunRuns } from "../study/run-picker.tsx";
import { FormDialog } from "../widgets/form-dialog.tsx";
import { Select } from "../widgets/select.tsx";
import { useMomentInput, useQuestionsInput } from "./inputs.tsx";
import { AudienceFields, Pickers, useSampleForm } from "./sample-form.tsx";

/** Only the audience of the form's wave is used. */
const UNUSED_QUESTIONNAIRE = { id: "unused", items: [{ id: "unused", type: "text" }] };
const AGENTS_OFFERED = 50;

interface Props {
  status: Status;
  results: Results;
  onStart: (round: number) => void;
  onClose: () => void;
}

export function useModelInput(results: Results, label: string, need: string) {
  const { model, models, pick, isMissing } = useModelChoice(results.study.mind.model);
  return {
    model,
    input: model && (
      <Select label={label} value={model} options={models} onChange={pick} sx={{ flex: 1, minWidth: 180 }} />
    ),
    offer: (
      <>
        <ModelOffer isMissing={isMissing} need={need} />
        {model && <Departures models={[model]} />}
      </>
    ),
  };
}

export function GroupDialog({ status, results, onStart, onClose }: Props) {
  const { form, request, isReady, pickers } = useSampleForm(status, results, UNUSED_QUESTIONNAIRE, "model");
  const { model, input, offer } = useModelInput(results, "Answered by", "An interview");
  const questions = useQuestionsInput(results);
  const start = useAction("startInterviews", { showsItsError: true });
  const { questionnaire: _, ...sample } = request;
  return (
    <FormDialog
      title="Interview a group"
      explanation="Each agent gives an account after the fact, which changes nothing in the run."
      action="Ask the group"
      problem={firstProblem(form)}
      isReady={isReady && model !== undefined && questions.lines.length > 0}
      state={start}
      onSubmit={() =>
        start.mutate({ ...sample, questions: questions.lines, model: model! }, { onSuccess: onStart })
      }
      onClose={onClose}
    >
      {offer}
      <Pickers>
        {pickers}
        {input}
      </Pickers>
      {questions.input}
      <Divider />
      {form && (
        <FormContext value={form}>
          <AudienceFields />
        </FormContext>
      )}
    </FormDialog>
  );
}

export function ComparisonDialog({ status, results, onStart, onClose }: Props) {
  const begun = begunRuns(status);
  const [replicate, setReplicate] = useState(begun[0]!.replicate);
  const [agent, setAgent] = useState<{ agent: number; name: string } | null>(null);
  const [search, setSearch] = useState("");
  const run = begun.find((each) => each.replicate === replicate)!.id;
  const offered =
    useEngine("agents", { run, search, sortBy: "agent", descending: false, offset: 0, limit: AGENTS_OFFERED })
      .data?.rows ?? [];
  const asOf = useMomentInput();
  const { model, input, offer } = useModelInput(results, "Answered by", "An interview");
  const questions = useQuestionsInput(results);
  const start = useAction("startComparison", { showsItsError: true });
  const submit = () =>
    start.mutate(
      {
        study: status.id,
        replicate,
        agent: agent!.agent,
        time: asOf.time,
        questions: questions.lines,
        model: model!,
      },
      { onSuccess: onStart },
    );
  return (
    <FormDialog
      title="Compare the arms"
      explanation="One person answers the same questions in every arm. The answers come back shuffled, for you to rank before you see which is which."
      action="Ask in every arm"
      isReady={agent !== null && asOf.isValid && model !== undefined && questions.lines.length > 0}
      state={start}
      onSubmit={submit}
      onClose={onClose}
    >
      {offer}
      <Pickers>
        <Select
          label="Replicate"
          value={String(replicate)}
          options={[...new Set(begun.map((each) => String(each.replicate)))].map((each) => [each, each])}
          onChange={(next) => {
            setReplicate(Number(next));
            setAgent(null);
          }}
          sx={{ width: 90 }}
        />
        <Autocomplete
          options={offered.map((row) => ({ agent: row.agent, name: row.name }))}
          value={agent}
          getOptionLabel={(option) => `${option.agent} · ${option.name}`}
          isOptionEqualToValue={(a, b) => a.agent === b.agent}
          filterOptions={(options) => options}
          onInputChange={(_, text, reason) => setSearch(reason === "input" ? text : "")}
          onChange={(_, next) => setAgent(next)}
          renderInput={(props) => <TextField {...props} label="Agent" />}
          sx={{ width: 220 }}
        />
        {asOf.input}
        {input}
      </Pickers>
      {questions.input}
    </FormDialog>
  );
}
