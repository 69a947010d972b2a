import { Button, TextField } from "@mui/material";
import { useState } from "react";
import { useAction } from "../api/queries.ts";
import { count, duration, MINUTE } from "../app/format.ts";
import { Row } from "../widgets/layout.tsx";
import type { Status } from "./results.ts";

const LABELS = { minutes: "Most minutes", modelCalls: "Most model calls" };

/** Empty, where the study has no budget. */
export function budgetUsed({ budget, quota, spent }: Status): string {
  if (quota)
    return quota.modelCalls > 0 ? `${count(spent.modelCalls)} of ${count(quota.modelCalls)} calls` : "";
  return [
    budget.minutes > 0 && `${duration(spent.seconds)} of ${duration(budget.minutes * MINUTE)}`,
    budget.modelCalls > 0 && `${count(spent.modelCalls)} of ${count(budget.modelCalls)} calls`,
  ]
    .filter(Boolean)
    .join(" · ");
}

/** For a study that has used up its budget. */
export function BudgetForm({ status: { id: study, budget } }: { status: Status }) {
  const [typed, setTyped] = useState({
    minutes: String(2 * budget.minutes),
    modelCalls: String(2 * budget.modelCalls),
  });
  const setBudget = useAction("setBudget");
  const resume = useAction("resumeStudy");
  const raised = { minutes: Number(typed.minutes || NaN), modelCalls: Number(typed.modelCalls || NaN) };
  const isReady = raised.minutes >= 0 && raised.modelCalls >= 0 && Number.isInteger(raised.modelCalls);
  const raise = () =>
    setBudget.mutate({ study, budget: raised }, { onSuccess: () => resume.mutate({ study }) });
  return (
    <Row wrap>
      {(["minutes", "modelCalls"] as const).map((limit) => (
        <TextField
          key={limit}
          label={`${LABELS[limit]} (0 for no limit)`}
          value={typed[limit]}
          onChange={({ target }) => setTyped({ ...typed, [limit]: target.value.trim() })}
          sx={{ width: 240 }}
        />
      ))}
      <Button variant="outlined" disabled={!isReady} loading={setBudget.isPending} onClick={raise}>
        Raise the budget and go on
      </Button>
    </Row>
  );
}
