import { Link } from "@mui/material";
import { Link as RouterLink } from "react-router";
import { diskSize } from "../../engine/api/shared.ts";
import { useAction, useEngine } from "../api/queries.ts";
import { dateAndTime } from "../app/format.ts";
import { isLive, StatusChip } from "../study/status-chip.tsx";
import { Confirm } from "../widgets/confirm.tsx";
import { Columns, Hint, Page, Section, Waiting } from "../widgets/layout.tsx";
import { PlainTable } from "../widgets/plain-table.tsx";
import { RemoveButton } from "../widgets/remove-button.tsx";
import { AnswerCache, Leftovers } from "./clean-up.tsx";
import { Overview, type Storage } from "./overview.tsx";

const POLL_MILLISECONDS = 5000;
const INPUT_KINDS: Record<string, string> = {
  population: "Population",
  city: "City",
  network: "Network",
  survey: "Questionnaire",
};

interface DeleteProps {
  name: string;
  consequence: string;
  /** The title of an unfinished study that could not go on without it. */
  neededBy?: string | null;
  onDelete: () => void;
}

function Delete({ name, consequence, neededBy, onDelete }: DeleteProps) {
  if (neededBy) return <Hint>Needed by “{neededBy}”</Hint>;
  return (
    <Confirm
      question={`Delete “${name}”?`}
      consequence={consequence}
      confirmLabel="Delete"
      onConfirm={onDelete}
    >
      {(open) => <RemoveButton label={`Delete ${name}`} onClick={open} />}
    </Confirm>
  );
}

function Studies({ studies }: Pick<Storage, "studies">) {
  const remove = useAction("deleteStudy");
  const rows = studies.map(({ id, title, status, createdAt, bytes }) => [
    <Link key="title" component={RouterLink} to={`/studies/${id}`} underline="hover">
      {title}
    </Link>,
    <StatusChip key="status" status={status} />,
    dateAndTime(createdAt),
    diskSize(bytes),
    <Delete
      key={id}
      name={title}
      consequence="Its runs and interviews are deleted for good. To keep it elsewhere, first save a bundle from its Export menu."
      onDelete={() => remove.mutate({ study: id })}
    />,
  ]);
  const headings = ["Study", "Status", "Started", "Size", "Delete"];
  return (
    <Section title="Studies" subtitle={rows.length === 0 ? "None yet." : "The largest come first."}>
      {rows.length > 0 && (
        <PlainTable label="Studies by size" headings={headings} wordColumns={3} rows={rows} />
      )}
    </Section>
  );
}

function Inputs({ inputs }: Pick<Storage, "inputs">) {
  const remove = useAction("removeInput");
  const rows = inputs.map(({ id, kind, title, bytes, neededBy }) => [
    title,
    INPUT_KINDS[kind],
    diskSize(bytes),
    <Delete
      key={id}
      name={title}
      neededBy={neededBy}
      consequence="Finished runs keep their own copy, and still replay. Their maps lose buildings and parks, and they can no longer be compared with a deleted population. Drafts, copies, branches and checks that use it cannot run until you import it again."
      onDelete={() => remove.mutate({ id })}
    />,
  ]);
  const headings = ["Name", "Kind", "Size", "Delete"];
  return (
    <Section title="Imported data" subtitle={rows.length === 0 && "Nothing has been imported."}>
      {rows.length > 0 && (
        <PlainTable label="Imported data" headings={headings} wordColumns={2} rows={rows} />
      )}
    </Section>
  );
}

function Downloads({ folder, bytes: total, models }: Storage["downloads"]) {
  const remove = useAction("removeModel");
  const rows = models.map(({ reference, name, isComplete, bytes, neededBy }) => [
    isComplete ? name : `${name} (unfinished)`,
    diskSize(bytes),
    <Delete
      key={reference}
      name={name}
      neededBy={neededBy}
      consequence="Every workspace loses it until it is downloaded again. Finished studies still open and replay."
      onDelete={() => remove.mutate({ reference })}
    />,
  ]);
  const headings = ["Model", "Size", "Delete"];
  return (
    <Section
      title="Downloaded models"
      subtitle={total === 0 ? "None." : `${diskSize(total)} in ${folder}, which all workspaces share.`}
    >
      {rows.length > 0 && (
        <PlainTable label="Downloaded models" headings={headings} wordColumns={1} rows={rows} />
      )}
    </Section>
  );
}

export function StoragePage() {
  const poll = ({ studies }: Storage) => studies.some(isLive) && POLL_MILLISECONDS;
  const { data: storage, error } = useEngine("storage", {}, { poll });
  if (!storage) return <Waiting error={error} />;
  return (
    <Page title="Storage" subtitle="What takes up room on this computer, and what can go." maxWidth={1100}>
      <Overview storage={storage} />
      <Columns minWidth={400}>
        <AnswerCache storage={storage} />
        <Leftovers storage={storage} />
      </Columns>
      <Studies studies={storage.studies} />
      <Inputs inputs={storage.inputs} />
      <Downloads {...storage.downloads} />
    </Page>
  );
}
