import { Box, Chip, TextField, Typography } from "@mui/material";
import { useState } from "react";
import type { Input, Output } from "../../engine/api/shared.ts";
import { useEngine } from "../api/queries.ts";
import { moment } from "../app/format.ts";
import type { AgentTabProps } from "../systems/views.ts";
import { Hint, Row, Waiting } from "../widgets/layout.tsx";
import { usePages } from "../widgets/pages.tsx";
import { Select } from "../widgets/select.tsx";

const PAGE_SIZE = 40;
const KINDS = { all: "Everything", perceptions: "Thoughts", insights: "Reflections" };

function Remembered({ memory }: { memory: Output<"memories">["memories"][number] }) {
  const { time, text, importance, isForgotten, question, perceives, evidence } = memory;
  const sources = perceives ? [perceives] : evidence;
  return (
    <Box component="li" sx={{ py: 1, borderTop: 1, borderColor: "divider", overflowWrap: "anywhere" }}>
      <Row>
        <Typography variant="caption" sx={{ color: "text.secondary", flex: 1 }}>
          {moment(time)}
          {importance !== null && ` · importance ${importance}`}
          {isForgotten && " · since forgotten"}
        </Typography>
        {question && <Chip label="Reflection" color="primary" variant="outlined" />}
        {perceives && <Chip label="Thought" variant="outlined" />}
      </Row>
      <Typography variant="body2">
        {text.replace(/^Day \d+, [\d:]+: (.)/, (_, first: string) => first.toUpperCase())}
      </Typography>
      {sources.length > 0 && (
        <Box
          sx={{
            mt: 0.5,
            pl: 1.5,
            borderLeft: 2,
            borderColor: "divider",
            typography: "caption",
            color: "text.secondary",
          }}
        >
          <b>{question ? `“${question}” Evidence:` : "In response to:"}</b>
          {sources.map((source) => (
            <div key={source.id}>{source.text}</div>
          ))}
        </Box>
      )}
    </Box>
  );
}

export function Memories({ choice, detail: { time } }: AgentTabProps) {
  const [search, setSearch] = useState("");
  const [only, setOnly] = useState<Input<"memories">["only"]>("all");
  const { page, pager } = usePages(PAGE_SIZE, `${choice.run} ${choice.agent} ${only} ${search}`);
  const { data, error } = useEngine("memories", { ...choice, time, search, only, ...page });
  return (
    <>
      <Row>
        <TextField
          label="Search memories"
          type="search"
          value={search}
          onChange={({ target }) => setSearch(target.value)}
          sx={{ flex: 1 }}
        />
        {data?.hasStream && (
          <Select
            label="Show"
            value={only}
            options={Object.entries(KINDS)}
            onChange={(next) => setOnly(next as typeof only)}
            sx={{ width: 140 }}
          />
        )}
      </Row>
      {!data || error ? (
        <Waiting error={error} />
      ) : (
        <>
          {data.total === 0 && (
            <Hint>
              {search === "" && only === "all"
                ? "Nothing has happened to this agent yet."
                : "No such memory up to this moment."}
            </Hint>
          )}
          <Box component="ul" aria-label="Memories" sx={{ listStyle: "none", m: 0, p: 0 }}>
            {data.memories.map((memory) => (
              <Remembered key={memory.id} memory={memory} />
            ))}
          </Box>
          {pager(data.total)}
        </>
      )}
    </>
  );
}
