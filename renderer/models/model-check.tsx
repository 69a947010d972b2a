import ExpandLessIcon from "@mui/icons-material/ExpandLess";
import ExpandMoreIcon from "@mui/icons-material/ExpandMore";
import { Alert, Button, Chip, LinearProgress, ListItemText, Menu, MenuItem } from "@mui/material";
import { useState } from "react";
import type { Output } from "../../engine/api/shared.ts";
import { useAction, useEngine } from "../api/queries.ts";
import { capitalized, count } from "../app/format.ts";
import { Hint, Row } from "../widgets/layout.tsx";
import { FitnessCard, GRADE_COLOURS } from "./fitness-card.tsx";

const POLL_MILLISECONDS = 500;
const PURPOSES = { quick: "A first look", full: "More personas and questions" };

type Size = keyof typeof PURPOSES;
type Going = NonNullable<Output<"modelCheck">["going"]>;

/** What a model's row shows of its check. The result opens by itself when the check was started there. */
export function useModelCheck(reference: string, isCheckable: boolean) {
  const poll = ({ going }: Output<"modelCheck">) => going !== null && POLL_MILLISECONDS;
  const { data } = useEngine("modelCheck", { reference }, { enabled: isCheckable, poll });
  const starting = useAction("startModelCheck", { showsItsError: true });
  const [isOpen, setOpen] = useState(false);
  if (!isCheckable || data === undefined) return undefined;
  const start = (size: Size) => starting.mutate({ reference, size }, { onSuccess: () => setOpen(true) });
  return { ...data, reference, starting, start, isOpen, setOpen };
}

interface Props {
  check: NonNullable<ReturnType<typeof useModelCheck>>;
}

export function VerdictChip({ check: { report } }: Props) {
  if (report === null) return null;
  const label = `${capitalized(report.verdict)} for studies${report.size === "quick" ? " (quick check)" : ""}`;
  return <Chip color={GRADE_COLOURS[report.verdict]} label={label} />;
}

export function CheckButton({ check: { going, report, mostCalls, starting, start } }: Props) {
  const [anchor, setAnchor] = useState<HTMLElement | null>(null);
  // A quick result would not be kept in place of a full one.
  const sizes: Size[] = report?.size === "full" ? ["full"] : ["quick", "full"];
  return (
    <>
      <Button
        aria-haspopup="menu"
        disabled={going !== null}
        loading={starting.isPending}
        onClick={({ currentTarget }) => setAnchor(currentTarget)}
      >
        Check
      </Button>
      <Menu anchorEl={anchor} open={anchor !== null} onClose={() => setAnchor(null)}>
        {sizes.map((size) => (
          <MenuItem
            key={size}
            onClick={() => {
              setAnchor(null);
              start(size);
            }}
          >
            <ListItemText
              primary={`${capitalized(size)} check`}
              secondary={`${PURPOSES[size]}, in up to ${count(mostCalls[size])} model calls`}
            />
          </MenuItem>
        ))}
      </Menu>
    </>
  );
}

function CheckProgress({ step, calls, mostCalls }: Going) {
  const stop = useAction("stopModelCheck");
  return (
    <div>
      <Row>
        <LinearProgress
          aria-label="Progress of the check"
          variant="determinate"
          value={(100 * calls) / mostCalls}
          sx={{ flex: 1 }}
        />
        <Button size="small" loading={stop.isPending} onClick={() => stop.mutate({})}>
          Cancel check
        </Button>
      </Row>
      <Hint>
        {step}: {count(calls)} of up to {count(mostCalls)} calls
      </Hint>
    </div>
  );
}

export function CheckStatus({ check }: Props) {
  const { reference, going, failure, report, starting, isOpen, setOpen } = check;
  if (going?.reference === reference) return <CheckProgress {...going} />;
  const problem = starting.error ?? failure;
  return (
    <>
      {problem && <Alert severity="error">{problem.message}</Alert>}
      {report && (
        <Button
          size="small"
          aria-expanded={isOpen}
          endIcon={isOpen ? <ExpandLessIcon /> : <ExpandMoreIcon />}
          onClick={() => setOpen(!isOpen)}
          sx={{ alignSelf: "start" }}
        >
          Result of the check
        </Button>
      )}
      {report && isOpen && <FitnessCard report={report} />}
    </>
  );
}
