import { Box, Button, Stack, TextField, Typography } from "@mui/material";
import { useMutation } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { call } from "../api/connection.ts";
import { queryClient, useEngine } from "../api/queries.ts";
import { DAY, moment } from "../app/format.ts";
import { Departures } from "../connections/departures.tsx";
import { ModelOffer, useModelChoice } from "../models/model-offer.tsx";
import { Hint, Row } from "../widgets/layout.tsx";
import { Select } from "../widgets/select.tsx";
import type { AgentChoice } from "../study/results.ts";
import type { AgentDetail } from "./agent-panel.tsx";
import { DrawnOn } from "./drawn-on.tsx";

const BUBBLE = {
  px: 1.5,
  py: 1,
  borderRadius: 1.5,
  maxWidth: "88%",
  whiteSpace: "pre-wrap",
  overflowWrap: "anywhere",
  typography: "body2",
};

function Exchange({
  question,
  answer,
  footnote,
  memories = [],
}: {
  question: string;
  answer: string;
  footnote: string;
  memories?: Parameters<typeof DrawnOn>[0]["memories"];
}) {
  return (
    <Stack spacing={0.75}>
      <Box sx={{ ...BUBBLE, alignSelf: "end", bgcolor: "primary.main", color: "primary.contrastText" }}>
        {question}
      </Box>
      <Box role="article" aria-label="Answer" sx={{ ...BUBBLE, alignSelf: "start", bgcolor: "action.hover" }}>
        {answer || "…"}
      </Box>
      <Typography variant="caption" sx={{ color: "text.secondary" }}>
        {footnote}
      </Typography>
      <DrawnOn memories={memories} />
    </Stack>
  );
}

export function Interview({ choice, detail }: { choice: AgentChoice; detail: AgentDetail }) {
  const transcript = useEngine("transcript", choice);
  const { model, models, pick, isMissing } = useModelChoice(detail.model?.reference);
  const [question, setQuestion] = useState("");
  const [streamed, setStreamed] = useState("");
  const end = useRef<HTMLDivElement>(null);

  const ask = useMutation({
    mutationFn: async (text: string) => {
      setStreamed("");
      setQuestion("");
      await call("interview", { ...choice, time: detail.time, question: text, model: model! }, setStreamed);
      await queryClient.invalidateQueries({ queryKey: ["transcript"] });
    },
    onError: (_, text) => setQuestion(text),
  });
  const exchanges = transcript.isPlaceholderData ? [] : (transcript.data ?? []);
  useEffect(() => {
    if (streamed !== "" || ask.isPending || exchanges.length > 0)
      end.current?.scrollIntoView({ block: "nearest" });
  }, [streamed, ask.isPending, exchanges.length]);
  const canAsk = question.trim() !== "" && !ask.isPending;

  return (
    <>
      <Hint>
        An account after the fact, which changes nothing in the run. This agent's decisions were made by{" "}
        {detail.model?.name ?? "rules"}. The transcript is saved, and exported with the study.
      </Hint>
      {exchanges.map((exchange) => (
        <Exchange
          key={exchange.createdAt}
          {...exchange}
          footnote={`As of ${detail.sharedProfile === null ? moment(exchange.time) : `round ${Math.floor(exchange.time / DAY)}`} · ${exchange.modelName}`}
        />
      ))}
      {ask.isPending && (
        <Exchange
          question={ask.variables}
          answer={streamed}
          footnote={streamed ? "Answering…" : "Reading the agent's memories…"}
        />
      )}
      <ModelOffer isMissing={isMissing} need="An interview" />
      {model && (
        <Stack spacing={1.5} ref={end} sx={{ scrollMargin: 20 }}>
          <Departures models={[model]} />
          <TextField
            label={`Ask ${detail.name}`}
            placeholder="Ask about anything that has happened to them"
            multiline
            maxRows={5}
            value={question}
            onChange={({ target }) => setQuestion(target.value)}
            onKeyDown={(event) => {
              if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
              event.preventDefault();
              if (canAsk) ask.mutate(question);
            }}
          />
          <Row>
            <Select
              label="Answered by"
              value={model}
              options={models}
              onChange={pick}
              sx={{ flex: 1, minWidth: 0 }}
            />
            <Button variant="contained" disabled={!canAsk} onClick={() => ask.mutate(question)}>
              Ask
            </Button>
          </Row>
        </Stack>
      )}
    </>
  );
}
