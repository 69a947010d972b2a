import { Alert, Button, Chip, Typography } from "@mui/material";
import { useState } from "react";
import { useEngine } from "../../api/queries.ts";
import { count, plural } from "../../app/format.ts";
import { Hint, Row, Waiting } from "../../widgets/layout.tsx";
import type { AgentTabProps } from "../views.ts";
import { standingInWords, Story } from "./story.tsx";

/** A smaller crowd is played again in a moment, without asking. */
const SLOW_FROM_AGENTS = 2_000_000;

/** An agent's place in the crowd, and what happened to them there. */
export function StoryTab({ choice, detail, onChoose }: AgentTabProps) {
  const { data: member, error, isPlaceholderData } = useEngine("crowdMember", choice);
  const key = `${choice.run} ${choice.agent}`;
  const [askedFor, setAskedFor] = useState<string>();
  if (!member || error || isPlaceholderData) return <Waiting error={error} />;

  const { isInfluencer, ties, contacts, alike, needsReplay } = member;
  const mustAsk = needsReplay && member.agents >= SLOW_FROM_AGENTS && askedFor !== key;
  return (
    <>
      <Typography variant="body2">
        {isInfluencer ? "An influencer" : "A listener"} with {plural(ties, "tie")}, and{" "}
        {standingInWords(member)}.{alike > 1 && ` One of ${count(alike)} agents who share this profile.`}
      </Typography>
      {mustAsk ? (
        <Alert
          severity="info"
          action={
            <Button color="inherit" size="small" onClick={() => setAskedFor(key)}>
              Play it again
            </Button>
          }
        >
          Opinions cascade in this crowd, so what one agent heard is found by playing the run again. That
          takes about as long as the run did, and an interview needs it too.
        </Alert>
      ) : (
        <Story key={key} choice={choice} detail={detail} member={member} onChoose={onChoose} />
      )}
      <Typography variant="h3">
        {contacts.total > contacts.some.length
          ? `${contacts.some.length} of ${count(contacts.total)} contacts`
          : "Contacts"}
      </Typography>
      <Row wrap>
        {contacts.some.map((contact) => (
          <Chip
            key={contact.agent}
            label={`${contact.name} · ${plural(contact.ties, "tie")}`}
            variant={contact.isInfluencer ? "filled" : "outlined"}
            onClick={() => onChoose(contact.agent)}
          />
        ))}
      </Row>
      <Hint>{contacts.total === 0 ? "Nobody." : "Influencers are shaded."}</Hint>
    </>
  );
}
