import { Button, TextField } from "@mui/material";
import { useState } from "react";
import { money } from "../../engine/api/shared.ts";
import { useAction } from "../api/queries.ts";
import { count, duration, MINUTE } from "../app/format.ts";
import { Row } from "../widgets/layout.tsx";
import type { Status } from "./results.ts";

const LABELS = {
  minutes: "Most minutes",
  modelCalls: "Most model calls",
  tokens: "Most tokens",
  dollars: "Most dollars",
};

type Limit = keyof typeof LABELS;

/** Empty, where the study has no budget. */
export function budgetUsed({ budget, quota, spent }: Status): string {
  const { inputTokens = 0, outputTokens = 0, dollars = 0 } = spent.onServers ?? {};
  const { modelCalls } = quota ?? budget;
  return [
    !quota && budget.minutes > 0 && `${duration(spent.seconds)} of ${duration(budget.minutes * MINUTE)}`,
    modelCalls > 0 && `${count(spent.modelCalls)} of ${count(modelCalls)} calls`,
    budget.tokens > 0 && `${count(inputTokens + outputTokens)} of ${count(budget.tokens)} tokens`,
    budget.dollars > 0 && `${money(dollars)} of ${money(budget.dollars)}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

/** For a study that has used up its budget. */
export function BudgetForm({ status: { id: study, budget, spent } }: { status: Status }) {
  const [typed, setTyped] = useState<Partial<Record<Limit, string>>>({});
  const setBudget = useAction("setBudget");
  const resume = useAction("resumeStudy");
  const isOnServers = spent.onServers !== undefined || budget.tokens + budget.dollars > 0;
  const limits: Limit[] = ["minutes", "modelCalls", ...(isOnServers ? (["tokens", "dollars"] as const) : [])];
  const shown = (limit: Limit) => typed[limit] ?? String(2 * budget[limit]);
  const amount = (limit: Limit) => Number(shown(limit) || NaN);
  const isReady =
    limits.every((limit) => amount(limit) >= 0) &&
    Number.isInteger(amount("modelCalls")) &&
    Number.isInteger(amount("tokens"));
  const raised = Object.fromEntries(limits.map((limit) => [limit, amount(limit)]));
  const raise = () =>
    setBudget.mutate({ study, budget: raised }, { onSuccess: () => resume.mutate({ study }) });
  return (
    <Row wrap>
      {limits.map((limit) => (
        <TextField
          key={limit}
          label={`${LABELS[limit]} (0 for no limit)`}
          value={shown(limit)}
          onChange={({ target }) => setTyped({ ...typed, [limit]: target.value.trim() })}
          sx={{ width: isOnServers ? 205 : 240 }}
        />
      ))}
      <Button variant="outlined" disabled={!isReady} loading={setBudget.isPending} onClick={raise}>
        Raise the budget and go on
      </Button>
    </Row>
  );
}
