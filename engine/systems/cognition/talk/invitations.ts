import { clamp } from "../../../kernel/shares.ts";
import type { Step } from "../../../kernel/system.ts";
import { spiritsOf } from "../emotions.ts";
import { replied, type Appointment, type Line } from "../events.ts";
import { knowledgeOf } from "../facts.ts";
import { NEUTRAL, SCALE_MAX } from "../parameters.ts";
import { appoint, shareFree } from "../plans/appointments.ts";
import { willYouGo } from "../plans/questions.ts";
import { verdictOn } from "../reflection.ts";
import type { Cognition } from "../state.ts";

/** How far one is expected to come when asked in person, and when the news is only passed on. */
const NORM = { personal: 0.6, hearsay: 0.4 };

export interface Invitation {
  /** It gets the answer. */
  line: Line;
  listener: number;
  to: Appointment;
}

function appraise(cognition: Cognition, { line, listener, to }: Invitation) {
  const { world, state, impressions } = cognition;
  const host = state.facts.get(to.id)?.gathering!.host ?? line.speaker;
  const warmth = impressions.warmthOrNeutral(listener, line.speaker);
  const liking =
    (warmth + impressions.warmthOrNeutral(listener, host)) / 2 +
    verdictOn(cognition, listener, to.title) -
    NEUTRAL;
  return {
    from: world.people.name(line.speaker),
    to: `${line.move === "along" ? "go with them to " : ""}${to.title} on ${world.calendar.describe(to.starts)}`,
    warmth,
    attitude: clamp(liking / SCALE_MAX + spiritsOf(cognition, listener) / 2),
    norm: line.move === "news" && line.speaker !== host ? NORM.hearsay : NORM.personal,
    control: shareFree(cognition, listener, to),
  };
}

function settle(cognition: Cognition, { line, listener, to }: Invitation, accepted: boolean): void {
  const { world, state } = cognition;
  const { speaker, move } = line;
  const occasion = { occasion: to.id, title: to.title, when: world.calendar.describe(to.starts) };
  const [own, theirs] = [knowledgeOf(cognition, listener, to.id), knowledgeOf(cognition, speaker, to.id)];
  line.accepted = accepted;
  if (accepted && own?.reply !== "accepted") appoint(cognition, listener, to);
  if (own && (accepted || own.reply === undefined)) own.reply = accepted ? "accepted" : "declined";

  if (move === "news" || (!accepted && own?.reply !== "accepted"))
    world.record(replied, listener, speaker, { ...occasion, role: "guest", accepted });
  if (move === "news") return;
  if (!accepted) return world.record(replied, speaker, listener, { ...occasion, role: "refused", accepted });

  if (move === "meeting") {
    appoint(cognition, speaker, to);
    state.totals.meetingsArranged += 1;
  } else {
    theirs!.companion = listener;
    own!.companion ??= speaker;
  }
  world.record(replied, listener, speaker, { ...occasion, role: "companion", accepted });
  world.record(replied, speaker, listener, { ...occasion, role: "companion", accepted });
}

/** Someone who has answered for a gathering is asked again only to go along. A failed answer leaves it open. */
export function* answerInvitations(cognition: Cognition, invitations: Invitation[]): Step {
  const open = invitations.filter(
    ({ line, listener, to }) =>
      line.move !== "news" || knowledgeOf(cognition, listener, to.id)!.reply === undefined,
  );
  const cases = open.map((invitation) => ({
    agent: invitation.listener,
    features: appraise(cognition, invitation),
  }));
  const answers = yield* cognition.world.choose(willYouGo, cognition.parameters, cases);
  for (const [index, invitation] of open.entries()) {
    if (answers[index] !== null) settle(cognition, invitation, answers[index] === 0);
  }
}
