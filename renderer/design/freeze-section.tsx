import LockIcon from "@mui/icons-material/LockOutlined";
import { Button } from "@mui/material";
import type { Output, Study } from "../../engine/api/shared.ts";
import { useAction } from "../api/queries.ts";
import { dateAndTime, plural } from "../app/format.ts";
import { Confirm } from "../widgets/confirm.tsx";
import { Hint, Section } from "../widgets/layout.tsx";
import { PlainTable } from "../widgets/plain-table.tsx";
import { useForm } from "./form-context.ts";

interface Props {
  frozen: NonNullable<Study["frozen"]>;
  deviations: Output<"checkStudy">["deviations"];
}

export function Deviations({ frozen, deviations }: Props) {
  return (
    <>
      <Hint>
        Frozen on {dateAndTime(frozen.at)}, with the SHA-256 hash <code>{frozen.sha256}</code>. It has{" "}
        {deviations.length === 0 ? "no deviation" : plural(deviations.length, "deviation")} since.
      </Hint>
      {deviations.length > 0 && (
        <PlainTable
          label="Deviations"
          headings={["Setting", "As frozen", "Now"]}
          wordColumns={3}
          rows={deviations.map(({ path, title, was, now }) => [
            <>
              {title}
              <Hint>{path}</Hint>
            </>,
            <Hint key="was">{was}</Hint>,
            <Hint key="now">{now}</Hint>,
          ])}
        />
      )}
    </>
  );
}

export function FreezeSection() {
  const { study, checked, issues, set } = useForm();
  const freezing = useAction("freezeStudy");
  const freeze = () => freezing.mutate({ document: study }, { onSuccess: (frozen) => set("frozen", frozen) });
  const action = study.frozen ? (
    <Confirm
      question="Drop the frozen design?"
      consequence="Its hash and the list of deviations leave this draft. Studies that have run keep theirs."
      confirmLabel="Drop it"
      onConfirm={() => set("frozen", null)}
    >
      {(ask) => <Button onClick={ask}>Unfreeze</Button>}
    </Confirm>
  ) : (
    <Button
      variant="outlined"
      startIcon={<LockIcon />}
      disabled={issues.length > 0}
      loading={freezing.isPending}
      onClick={freeze}
    >
      Freeze the design
    </Button>
  );
  return (
    <Section
      title="Frozen design"
      subtitle="Freezing gives the design a hash to put in a preregistration. Later edits show as deviations, here and in the results and the report."
      actions={action}
    >
      {study.frozen && <Deviations frozen={study.frozen} deviations={checked?.deviations ?? []} />}
    </Section>
  );
}
