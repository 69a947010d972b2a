import { Checkbox, FormControlLabel } from "@mui/material";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { call } from "../api/connection.ts";
import { exportStudy, saveDesign, saveStudy } from "../api/files.ts";
import { useCommands } from "../app/commands.ts";
import { copyOf } from "../design/draft.ts";
import { ExportMenu } from "../widgets/export-menu.tsx";
import { FormDialog } from "../widgets/form-dialog.tsx";
import { Hint } from "../widgets/layout.tsx";
import type { Status } from "./results.ts";
import { useWithheld } from "./withheld.tsx";

function BundleDialog({ study, onClose }: { study: string; onClose: () => void }) {
  const isWithheld = useWithheld(study) !== null;
  const [isTicked, setIsTicked] = useState(false);
  const withoutMicrodata = isWithheld || isTicked;
  const saving = useMutation({
    mutationFn: () => saveStudy(study, withoutMicrodata ? "bundle-without-microdata" : "bundle"),
    onSuccess: onClose,
    meta: { changesNothing: true, showsItsError: true },
  });
  return (
    <FormDialog
      title="Replication bundle"
      explanation="One file with the study, its runs, its imported data and its report. It opens in Populace on another computer, and needs no model."
      action="Save bundle"
      isReady
      state={saving}
      onSubmit={() => saving.mutate()}
      onClose={onClose}
    >
      <FormControlLabel
        label="Leave out the microdata"
        disabled={isWithheld}
        control={<Checkbox checked={withoutMicrodata} onChange={(_, checked) => setIsTicked(checked)} />}
      />
      <Hint>
        {withoutMicrodata
          ? "The bundle will hold the design, the report, the metrics and the outcomes, and nothing about any one respondent or agent. Its runs cannot be replayed."
          : "The bundle will hold any imported population in full, and the prompts built from them. Leave them out if you may not share the data."}
      </Hint>
    </FormDialog>
  );
}

export function StudyExport({ status }: { status: Status }) {
  const [isBundling, setIsBundling] = useState(false);
  const study = status.id;
  const hasResults = status.runs.some((run) => run.status === "done");
  const exports = {
    "export-csv": () => exportStudy(study),
    "export-parquet": () => exportStudy(study, undefined, "parquet"),
    "export-html": () => saveStudy(study, "report"),
    "export-pdf": () => saveStudy(study, "pdf"),
    "export-bundle": async () => setIsBundling(true),
  };
  useCommands({
    "save-study-file": async () => saveDesign(copyOf(await call("designOf", { study }))),
    ...(hasResults && exports),
  });
  return (
    <>
      <ExportMenu
        label="Export study"
        size="medium"
        variant="outlined"
        disabled={!hasResults}
        items={{
          "CSV files": exports["export-csv"],
          "Parquet files": exports["export-parquet"],
          "Report as HTML": exports["export-html"],
          ...(window.desktop && { "Report as PDF": exports["export-pdf"] }),
          "Replication bundle…": exports["export-bundle"],
        }}
      />
      {isBundling && <BundleDialog study={study} onClose={() => setIsBundling(false)} />}
    </>
  );
}
