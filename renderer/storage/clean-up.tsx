import { Button } from "@mui/material";
import { diskSize } from "../../engine/api/shared.ts";
import { useAction } from "../api/queries.ts";
import { count, plural } from "../app/format.ts";
import { notify } from "../app/notices.tsx";
import { Confirm } from "../widgets/confirm.tsx";
import { Hint, Section } from "../widgets/layout.tsx";
import { PlainTable } from "../widgets/plain-table.tsx";
import type { Storage } from "./overview.tsx";

const MOST_LISTED = 8;
const LEFTOVER_KINDS = {
  damaged: "Damaged run file",
  orphan: "Run file of no study",
  scratch: "Temporary files",
};

interface CleanUpProps {
  call: "clearAnswerCache" | "removeLeftovers";
  label: string;
  question: string;
  consequence: string;
  bytes: number;
}

function CleanUpButton({ call, label, bytes, ...asked }: CleanUpProps) {
  const clean = useAction(call);
  const onSuccess = ({ freedBytes }: { freedBytes: number }) =>
    notify("success", `Freed ${diskSize(freedBytes)}.`);
  return (
    <Confirm {...asked} confirmLabel={label} onConfirm={() => clean.mutate({}, { onSuccess })}>
      {(open) => (
        <Button variant="outlined" disabled={bytes === 0} loading={clean.isPending} onClick={open}>
          {label}
        </Button>
      )}
    </Confirm>
  );
}

export function AnswerCache({ storage: { cachedAnswers, parts } }: { storage: Storage }) {
  const clear = (
    <CleanUpButton
      call="clearAnswerCache"
      label="Clear"
      question="Clear the answer cache?"
      consequence="Studies keep every answer that they used, and still replay. New runs will ask their model again, which takes time, and on a server may cost money."
      bytes={parts.cache}
    />
  );
  const held =
    cachedAnswers === 0 ? "Empty" : `${plural(cachedAnswers, "answer")} · ${diskSize(parts.cache)}`;
  return (
    <Section title="Answer cache" subtitle={held} actions={clear}>
      <Hint>Models' answers are kept, so that the same question is not asked twice.</Hint>
    </Section>
  );
}

export function Leftovers({ storage: { leftovers, unusedBytes, parts } }: { storage: Storage }) {
  const hasRunFiles = leftovers.some(({ kind }) => kind !== "scratch");
  const remove = (
    <CleanUpButton
      call="removeLeftovers"
      label="Remove"
      question="Remove the leftovers?"
      consequence={`No study of this workspace uses them.${hasRunFiles ? " The run files among them are deleted for good, so copy any that you want to recover." : ""}`}
      bytes={parts.leftovers + leftovers.length}
    />
  );
  const rows = [
    ...leftovers.slice(0, MOST_LISTED).map(({ kind, path, bytes }) => [
      <>
        {LEFTOVER_KINDS[kind]}
        <Hint>{path}</Hint>
      </>,
      diskSize(bytes),
    ]),
    ...(unusedBytes > 0 ? [["Unused room in workspace.sqlite", diskSize(unusedBytes)]] : []),
  ];
  return (
    <Section
      title="Leftovers"
      subtitle={rows.length === 0 ? "None" : diskSize(parts.leftovers)}
      actions={remove}
    >
      {rows.length === 0 ? (
        <Hint>Files that a crash or a damaged run leaves behind appear here.</Hint>
      ) : (
        <PlainTable label="Leftovers" headings={["What", "Size"]} wordColumns={1} rows={rows} />
      )}
      {leftovers.length > MOST_LISTED && <Hint>And {count(leftovers.length - MOST_LISTED)} more.</Hint>}
    </Section>
  );
}
