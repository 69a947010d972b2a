import UnarchiveIcon from "@mui/icons-material/UnarchiveOutlined";
import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "react-router";
import { call } from "../api/connection.ts";
import { upload } from "../api/upload.ts";
import { notify } from "../app/notices.tsx";
import { FileButton } from "../widgets/file-button.tsx";

export function OpenBundle() {
  const navigate = useNavigate();
  const opening = useMutation({
    mutationFn: async (file: File) => call("openBundle", { file: await upload(file) }),
    onSuccess({ study, title, isNew, withoutMicrodata }) {
      const next = withoutMicrodata ? "" : " To check it, choose Replay under Runs.";
      notify(
        "success",
        isNew ? `Opened “${title}”.${next}` : `“${title}” is already in this workspace. Nothing was changed.`,
      );
      void navigate(`/studies/${study}`);
    },
  });
  return (
    <FileButton
      label="Open a bundle"
      accept=".zip"
      startIcon={<UnarchiveIcon />}
      loading={opening.isPending}
      onChoose={opening.mutate}
    />
  );
}
