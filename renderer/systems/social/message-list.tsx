import { Box, Chip, TextField } from "@mui/material";
import { useState, type ReactNode } from "react";
import { FORMS, type Input, type Output } from "../../../engine/api/shared.ts";
import { useEngine } from "../../api/queries.ts";
import { moment, plural } from "../../app/format.ts";
import { useSettled } from "../../app/use-settled.ts";
import { Hint, Row, Waiting } from "../../widgets/layout.tsx";
import { NameLink } from "../../widgets/name-link.tsx";
import { usePages } from "../../widgets/pages.tsx";
import { Select } from "../../widgets/select.tsx";

type Only = Input<"messages">["only"];

const MESSAGES_A_PAGE = 20;
const LONGEST_SEARCH = 200;
const FILTERS: Record<Only, string> = {
  all: "All",
  stories: "Stories",
  public: "Posts and reposts",
  private: "To one person",
  flagged: "Flagged",
};
const MEASURES = {
  flag: "Flagged",
  label: "Labelled",
  remove: "Removed",
  cut: "Tie cut",
  suspend: "Account suspended",
};

function Message({
  message,
  onChoose,
}: {
  message: Output<"messages">["messages"][number];
  onChoose: (agent: number) => void;
}) {
  const {
    author,
    name,
    to,
    toName,
    form,
    story,
    text,
    about,
    view,
    isCurt,
    measures,
    exposures,
    likes,
    dislikes,
  } = message;
  const facts = [
    FORMS[form],
    moment(message.time),
    to === null ? `seen by ${exposures}` : exposures === 0 && "not read",
    likes > 0 && plural(likes, "like"),
    dislikes > 0 && plural(dislikes, "dislike"),
  ];
  const gist = `${isCurt ? "Curt, about" : "About"} ${about}${view === null ? "" : `, with a view of ${view.toFixed(1)}`}.`;
  return (
    <Box
      role="article"
      aria-label="Message"
      sx={{ typography: "body2", overflowWrap: "anywhere", pb: 1, borderBottom: 1, borderColor: "divider" }}
    >
      <Row wrap>
        <span>
          <NameLink onClick={() => onChoose(author)}>{name}</NameLink>
          {to !== null && (
            <>
              {" "}
              to <NameLink onClick={() => onChoose(to)}>{toName}</NameLink>
            </>
          )}
        </span>
        <Hint>{facts.filter(Boolean).join(" · ")}</Hint>
        {measures.map((measure) => (
          <Chip key={measure} label={MEASURES[measure]} color="warning" variant="outlined" />
        ))}
      </Row>
      {text !== "" ? <div>{text}</div> : !story && <Hint>{gist}</Hint>}
      {story && <Box sx={{ mt: 0.5, pl: 1.5, borderLeft: 2, borderColor: "divider" }}>{story.text}</Box>}
    </Box>
  );
}

interface Props extends Pick<Input<"messages">, "run" | "agent" | "time"> {
  version?: unknown;
  /** More controls, before its own. */
  children?: ReactNode;
  onChoose: (agent: number) => void;
}

/** The messages of a run or of one agent, newest first, with a search. */
export function MessageList({ version, children, onChoose, ...whose }: Props) {
  const [typed, setTyped] = useState("");
  const [only, setOnly] = useState<Only>("all");
  const search = useSettled(typed);
  const { page, pager } = usePages(MESSAGES_A_PAGE, JSON.stringify([whose, search, only]));
  const { data, error } = useEngine("messages", { ...whose, search, only, ...page }, { version });
  return (
    <>
      <Row wrap>
        {children}
        <TextField
          type="search"
          label="Search names and words"
          value={typed}
          onChange={({ target }) => setTyped(target.value.slice(0, LONGEST_SEARCH))}
          sx={{ flex: 1, minWidth: 180 }}
        />
        <Select
          label="Show"
          value={only}
          options={Object.entries(FILTERS)}
          onChange={(next) => setOnly(next as Only)}
          sx={{ width: 170 }}
        />
      </Row>
      {!data || error ? (
        <Waiting error={error} />
      ) : (
        <>
          <Hint>
            {plural(data.total, "message")}
            {data.total > 1 && ", newest first"}.
            {data.messages.some(({ text, story }) => text === "" && !story) &&
              " Rules write no words, so their messages show only a subject."}
          </Hint>
          {data.messages.map((message) => (
            <Message key={message.id} message={message} onChoose={onChoose} />
          ))}
          {pager(data.total)}
        </>
      )}
    </>
  );
}
