import { Card, Table, TableBody, TableCell, TableHead, TableRow } from "@mui/material";
import { useMutation } from "@tanstack/react-query";
import type { Study } from "../../engine/api/shared.ts";
import { call } from "../api/connection.ts";
import { useAction, useEngine } from "../api/queries.ts";
import { dateAndTime, plural } from "../app/format.ts";
import { copyOf, draftChanged, useOpenDraft } from "../design/draft.ts";
import { Confirm } from "../widgets/confirm.tsx";
import { DuplicateButton } from "../widgets/duplicate-button.tsx";
import { NameLink } from "../widgets/name-link.tsx";
import { RemoveButton } from "../widgets/remove-button.tsx";
import { RenameButton } from "../widgets/rename-button.tsx";

/** Saves a study as a new draft. */
export function useDuplicate() {
  const save = useAction("saveDraft");
  return (study: Study) =>
    save.mutate({
      draft: crypto.randomUUID(),
      document: { ...copyOf(study), title: `Copy of ${study.title}` },
    });
}

function DraftRow({ id, study, changedAt }: { id: string; study: Study; changedAt: string }) {
  const openDraft = useOpenDraft();
  const duplicate = useDuplicate();
  const save = useAction("saveDraft");
  const remove = useAction("deleteDraft");
  // Settings that are newer than the draft take their defaults.
  const open = useMutation({
    mutationFn: () => call("checkStudy", { document: study }),
    onSuccess: (checked) => openDraft(checked.study ?? study, id),
  });
  const rename = (title: string) => {
    save.mutate({ draft: id, document: { ...study, title } });
    draftChanged(id, { ...study, title });
  };
  return (
    <TableRow hover>
      <TableCell>
        <NameLink onClick={() => open.mutate()}>{study.title || "Untitled study"}</NameLink>
      </TableCell>
      <TableCell>
        {plural(Object.keys(study.systems).length, "system")} · {plural(study.arms.length, "arm")}
        {study.frozen && " · frozen"}
      </TableCell>
      <TableCell>{dateAndTime(changedAt)}</TableCell>
      <TableCell align="right" sx={{ whiteSpace: "nowrap" }}>
        <RenameButton title={study.title} onRename={rename} />
        <DuplicateButton onClick={() => duplicate(study)} />
        <Confirm
          question={`Delete the draft “${study.title}”?`}
          consequence="Studies that were run from it stay."
          confirmLabel="Delete"
          onConfirm={() => {
            remove.mutate({ draft: id });
            draftChanged(id, null);
          }}
        >
          {(ask) => <RemoveButton label="Delete" onClick={ask} />}
        </Confirm>
      </TableCell>
    </TableRow>
  );
}

export function DraftList() {
  const drafts = useEngine("drafts", {}).data ?? [];
  if (drafts.length === 0) return null;
  return (
    <Card sx={{ maxHeight: 240, overflowY: "auto", flexShrink: 0 }}>
      <Table stickyHeader aria-label="Your drafts" sx={{ "& tr:last-child td": { border: 0 } }}>
        <TableHead>
          <TableRow>
            {["Your drafts", "Design", "Changed"].map((title) => (
              <TableCell key={title}>{title}</TableCell>
            ))}
            <TableCell align="right">Actions</TableCell>
          </TableRow>
        </TableHead>
        <TableBody>
          {drafts.map(({ id, document, changedAt }) => (
            <DraftRow key={id} id={id} study={document as Study} changedAt={changedAt} />
          ))}
        </TableBody>
      </Table>
    </Card>
  );
}
