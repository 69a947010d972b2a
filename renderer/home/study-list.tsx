import { Card, Link, Table, TableBody, TableCell, TableHead, TableRow } from "@mui/material";
import { Link as RouterLink } from "react-router";
import { backingInWords } from "../../engine/api/shared.ts";
import { useAction, useEngine } from "../api/queries.ts";
import { dateAndTime, plural } from "../app/format.ts";
import { isLive, StatusChip } from "../study/status-chip.tsx";
import { Confirm } from "../widgets/confirm.tsx";
import { DuplicateButton } from "../widgets/duplicate-button.tsx";
import { Hint } from "../widgets/layout.tsx";
import { RemoveButton } from "../widgets/remove-button.tsx";
import { RenameButton } from "../widgets/rename-button.tsx";
import { useDuplicate } from "./draft-list.tsx";

const POLL_MILLISECONDS = 1500;

export function StudyList() {
  const studies =
    useEngine("studies", {}, { poll: (all) => all.some(isLive) && POLL_MILLISECONDS }).data ?? [];
  const remove = useAction("deleteStudy");
  const rename = useAction("renameStudy");
  const copy = useAction("designOf");
  const duplicate = useDuplicate();
  if (studies.length === 0) return <Hint>No studies yet. Set up a template below, or start from blank.</Hint>;
  return (
    <Card sx={{ maxHeight: 330, overflowY: "auto", flexShrink: 0 }}>
      <Table stickyHeader aria-label="Your studies" sx={{ "& tr:last-child td": { border: 0 } }}>
        <TableHead>
          <TableRow>
            {["Your studies", "Status", "Decisions by", "Size", "Started"].map((title) => (
              <TableCell key={title}>{title}</TableCell>
            ))}
            <TableCell align="right">Actions</TableCell>
          </TableRow>
        </TableHead>
        <TableBody>
          {studies.map((study) => (
            <TableRow key={study.id} hover>
              <TableCell>
                <Link
                  component={RouterLink}
                  to={`/studies/${study.id}`}
                  underline="hover"
                  sx={{ fontWeight: 600 }}
                >
                  {study.title}
                </Link>
                <Hint>{study.id}</Hint>
              </TableCell>
              <TableCell>
                <StatusChip {...study} />
              </TableCell>
              <TableCell>{study.models.join(", ") || "Rules"}</TableCell>
              <TableCell>
                {plural(study.agents, "agent")} · {plural(study.arms, "arm")} ·{" "}
                {plural(study.replicates, "replicate")}
                {study.backing && <Hint>{backingInWords(study.backing)}</Hint>}
              </TableCell>
              <TableCell>{dateAndTime(study.createdAt)}</TableCell>
              <TableCell align="right" sx={{ whiteSpace: "nowrap" }}>
                <RenameButton
                  title={study.title}
                  onRename={(title) => rename.mutate({ study: study.id, title })}
                />
                <DuplicateButton onClick={() => copy.mutate({ study: study.id }, { onSuccess: duplicate })} />
                <Confirm
                  question={`Delete “${study.title}”?`}
                  consequence="Its runs and interviews are deleted for good."
                  confirmLabel="Delete"
                  onConfirm={() => remove.mutate({ study: study.id })}
                >
                  {(open) => <RemoveButton label="Delete" onClick={open} />}
                </Confirm>
              </TableCell>
            </TableRow>
          ))}
        </TableBody>
      </Table>
    </Card>
  );
}
