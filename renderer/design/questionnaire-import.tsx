import UploadIcon from "@mui/icons-material/UploadFileOutlined";
import { Alert } from "@mui/material";
import { useMutation } from "@tanstack/react-query";
import type { Output } from "../../engine/api/shared.ts";
import { call } from "../api/connection.ts";
import { upload } from "../api/upload.ts";
import { plural } from "../app/format.ts";
import { FileButton } from "../widgets/file-button.tsx";
import { Select } from "../widgets/select.tsx";
import { useForm } from "./form-context.ts";

type Imported = Pick<Output<"addQuestionnaire">, "title" | "items">;

/** Takes a SurveyJS file, or one that the workspace already has. Its parent must wrap. */
export function QuestionnaireImport({ onImport }: { onImport: (questionnaire: Imported) => void }) {
  const { questionnaires } = useForm().inputs;
  const take = ({ title, items }: Imported) => onImport({ title, items });
  const importing = useMutation({
    mutationFn: async (file: File) => call("addQuestionnaire", { file: await upload(file) }),
    onSuccess: take,
    meta: { showsItsError: true },
  });
  const { data, error, reset } = importing;
  return (
    <>
      <FileButton
        label="Import SurveyJS"
        accept=".json"
        size="small"
        variant="text"
        startIcon={<UploadIcon />}
        loading={importing.isPending}
        onChoose={importing.mutate}
      />
      {questionnaires.length > 0 && (
        <Select
          label="Use an earlier import"
          value=""
          options={questionnaires.map(({ id, title, items }) => [
            id,
            `${title} (${plural(items.length, "question")})`,
          ])}
          onChange={(id) => take(questionnaires.find((each) => each.id === id)!)}
          sx={{ width: 200 }}
        />
      )}
      {(data ?? error) && (
        <Alert
          severity={error ? "error" : data!.warnings.length > 0 ? "warning" : "success"}
          onClose={reset}
          sx={{ width: "100%" }}
        >
          {error?.message ??
            `Imported ${plural(data!.counts.questions, "question")}. ${data!.warnings.join(" ")}`}
        </Alert>
      )}
    </>
  );
}
