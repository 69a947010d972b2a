import CheckIcon from "@mui/icons-material/Check";
import { Box, Button, Chip, Stack, Typography } from "@mui/material";
import { money, plural, usageInWords } from "../../../engine/api/shared.ts";
import { useAction } from "../../api/queries.ts";
import { useModels } from "../../models/model-chooser.tsx";
import { Confirm } from "../../widgets/confirm.tsx";
import { Hint, Row } from "../../widgets/layout.tsx";
import { RemoveButton } from "../../widgets/remove-button.tsx";
import { Findings } from "./findings.tsx";
import type { Server } from "./server-form.ts";

function summaryOf({ hosts, settings, hasSavedKey, hasKeyInVariable }: Server): string {
  const { endpoints, inputPrice, outputPrice, keyVariable } = settings;
  const atOnce = endpoints.reduce((total, { concurrency }) => total + concurrency, 0);
  return [
    hosts,
    `${plural(atOnce, "request")} at a time`,
    hasSavedKey ? "with a key" : hasKeyInVariable ? `with the key in ${keyVariable}` : "no key",
    inputPrice + outputPrice > 0
      ? `${money(inputPrice)} to read and ${money(outputPrice)} to write a million tokens`
      : "no prices",
  ].join(" · ");
}

export function ServerRow({ server, onEdit }: { server: Server; onEdit: () => void }) {
  const { reference, name, settings, abilities, reading, usage } = server;
  const isPreferred = useModels().data?.preferred === reference;
  const prefer = useAction("preferModel");
  const remove = useAction("removeModel");
  const test = useAction("testServer", { showsItsError: true });
  const edit = () => {
    test.reset();
    onEdit();
  };
  return (
    <Stack
      component="li"
      aria-label={name}
      spacing={1}
      sx={{ py: 1.5, borderTop: 1, borderColor: "divider" }}
    >
      <Row>
        <Box sx={{ flex: 1, minWidth: 0 }}>
          <Row wrap>
            <Typography variant="h3" sx={{ overflowWrap: "anywhere" }}>
              {name}
            </Typography>
            {settings.endpoints.length > 1 && (
              <Chip variant="outlined" label={`Pool of ${settings.endpoints.length}`} />
            )}
            <Chip
              variant="outlined"
              label={abilities.topLogprobs > 0 ? "Log-probabilities" : "Sampled answers"}
            />
          </Row>
        </Box>
        <Button loading={test.isPending} onClick={() => test.mutate({ settings, replaces: reference })}>
          Test connection
        </Button>
        <Button onClick={edit}>Edit</Button>
        {isPreferred ? (
          <Chip color="primary" icon={<CheckIcon />} label="Used for new studies" />
        ) : (
          <Button variant="outlined" loading={prefer.isPending} onClick={() => prefer.mutate({ reference })}>
            Use
          </Button>
        )}
        <Confirm
          question={`Remove ${name}?`}
          consequence="Its key is forgotten, and its unfinished studies cannot be resumed. Finished studies still open and replay."
          confirmLabel="Remove"
          onConfirm={() => remove.mutate({ reference })}
        >
          {(open) => <RemoveButton label="Remove" onClick={open} />}
        </Confirm>
      </Row>
      <div>
        <Hint>{summaryOf(server)}</Hint>
        <Hint>{reading}</Hint>
        <Hint>Used from this workspace so far: {usageInWords(usage)}.</Hint>
      </div>
      <Findings test={test} />
    </Stack>
  );
}
