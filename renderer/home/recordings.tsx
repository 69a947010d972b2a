import { Box, Button, Card, Stack, Typography } from "@mui/material";
import { useNavigate } from "react-router";
import type { Output } from "../../engine/api/shared.ts";
import { useAction, useEngine } from "../api/queries.ts";
import { Columns, Heading, Hint, Row } from "../widgets/layout.tsx";

function RecordingCard({ id, title, description, model }: Output<"recordings">[number]) {
  const navigate = useNavigate();
  const opening = useAction("openRecording");
  const explore = () =>
    opening.mutateAsync({ recording: id }).then(
      ({ study }) => navigate(`/studies/${study}`),
      // A notice gives the cause.
      () => undefined,
    );
  return (
    <Card component="section" aria-label={title} sx={{ p: 2, display: "flex" }}>
      <Stack spacing={1.25} sx={{ minWidth: 0 }}>
        <div>
          <Typography variant="h3">{title}</Typography>
          <Hint>By {model}</Hint>
        </div>
        <Box sx={{ flex: 1, typography: "body2" }}>{description}</Box>
        <Row>
          <Button variant="outlined" loading={opening.isPending} onClick={() => void explore()}>
            Explore
          </Button>
        </Row>
      </Stack>
    </Card>
  );
}

export function Recordings() {
  const recordings = useEngine("recordings", {}).data ?? [];
  return (
    <>
      <Heading
        level="h2"
        title="Explore a recorded study"
        subtitle="A language model's messages, decisions and interviews, with no download. These models are very small: they write fluently, but their choices say little."
      />
      <Columns minWidth={270}>
        {recordings.map((recording) => (
          <RecordingCard key={recording.id} {...recording} />
        ))}
      </Columns>
    </>
  );
}
