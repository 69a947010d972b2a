import FolderOpenIcon from "@mui/icons-material/FolderOpen";
import UnarchiveIcon from "@mui/icons-material/UnarchiveOutlined";
import { BUNDLE_ENDING, STUDY_ENDING } from "../../electron/bridge.ts";
import { openBundle, openStudy, useOpening } from "../app/opening.ts";
import { FileButton } from "../widgets/file-button.tsx";

export function OpenStudyFile() {
  const opening = useOpening();
  return (
    <FileButton
      label="Open a study file"
      accept={`.${STUDY_ENDING},.json`}
      startIcon={<FolderOpenIcon />}
      onChoose={(file) => opening.mutate([() => openStudy(file)])}
    />
  );
}

export function OpenBundle() {
  const opening = useOpening();
  return (
    <FileButton
      label="Open a bundle"
      accept={`.${BUNDLE_ENDING},.zip`}
      startIcon={<UnarchiveIcon />}
      loading={opening.isPending}
      onChoose={(file) => opening.mutate([() => openBundle(file)])}
    />
  );
}
