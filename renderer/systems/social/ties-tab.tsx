import { Alert, Box, Link, Typography } from "@mui/material";
import { useState } from "react";
import { useEngine } from "../../api/queries.ts";
import { moment, plural } from "../../app/format.ts";
import { Hint, Waiting } from "../../widgets/layout.tsx";
import { NameLink } from "../../widgets/name-link.tsx";
import { usePages } from "../../widgets/pages.tsx";
import { PlainTable } from "../../widgets/plain-table.tsx";
import type { AgentTabProps } from "../views.ts";
import { MessageList } from "./message-list.tsx";

const TIES_A_PAGE = 8;
const ROLES = {
  family: "Family",
  friend: "Friend",
  colleague: "Colleague",
  followed: "Followed",
  follower: "Follower",
};
const DEEDS: Record<string, string> = {
  repost: "reposted",
  comment: "commented",
  direct: "wrote",
  talk: "talked in person",
  like: "liked a post",
  dislike: "disliked a post",
  follow: "followed",
  unfollow: "unfollowed",
  cut: "was cut off by the supervisor",
};

export function TiesTab({ choice, detail: { time, name }, onChoose }: AgentTabProps) {
  const { data, error } = useEngine("ties", { ...choice, time });
  const subject = `${choice.run} ${choice.agent}`;
  const { page, pager } = usePages(TIES_A_PAGE, subject);
  const [opened, setOpened] = useState("");
  if (!data || error) return <Waiting error={error} />;

  const keyOf = ({ agent, role }: (typeof data.ties)[number]) => `${subject} ${agent} ${role}`;
  const told = data.ties.find((tie) => keyOf(tie) === opened);
  return (
    <>
      {data.suspendedAt !== null && (
        <Alert severity="warning">Their account was suspended on {moment(data.suspendedAt)}.</Alert>
      )}
      <Typography variant="h3">Ties, with their strength from 0 to 100</Typography>
      <Box sx={{ "& td, & th": { px: 1 } }}>
        <PlainTable
          label="Ties"
          headings={["Name", "Kind", "At first", "Now", "History"]}
          wordColumns={2}
          rows={data.ties.slice(page.offset, page.offset + page.limit).map((tie) => [
            <NameLink key="name" onClick={() => onChoose(tie.agent)}>
              {tie.name}
            </NameLink>,
            ROLES[tie.role],
            tie.atStart?.toFixed(1) ?? "–",
            tie.strength?.toFixed(1) ?? (tie.history.at(-1)!.act === "cut" ? "cut" : "ended"),
            tie.changes === 0 ? (
              "–"
            ) : (
              <Link
                key="history"
                component="button"
                aria-label={`${plural(tie.changes, "act")} with ${tie.name}`}
                aria-expanded={tie === told}
                onClick={() => setOpened(tie === told ? "" : keyOf(tie))}
              >
                {plural(tie.changes, "act")}
              </Link>
            ),
          ])}
        />
      </Box>
      {pager(data.ties.length)}
      {told && (
        <div>
          <Typography variant="h3">History with {told.name}</Typography>
          {told.changes > told.history.length && <Hint>These are the last {told.history.length}.</Hint>}
          <Box component="ul" sx={{ my: 0.5, pl: 2.5, typography: "body2" }}>
            {told.history.map(({ time: at, act, isOwn, strength }, index) => (
              <li key={index}>
                {moment(at)}: {isOwn ? name : told.name} {DEEDS[act]}
                {strength !== null && ` (${strength.toFixed(1)})`}
              </li>
            ))}
          </Box>
        </div>
      )}
      <Typography variant="h3">Messages</Typography>
      <MessageList {...choice} time={time} onChoose={onChoose} />
    </>
  );
}
