import type { Step } from "../../../kernel/system.ts";
import { appointmentFor, passOn } from "../facts.ts";
import type { Cognition } from "../state.ts";
import { answerInvitations, type Invitation } from "./invitations.ts";

/** An organisation meets nobody, and passes whatever it learns to all of its contacts. */
export function* publish(cognition: Cognition): Step {
  const { world, parameters, state } = cognition;
  for (const { agent, fact: id } of state.bulletins.splice(0)) {
    const fact = state.facts.get(id)!;
    const readers = world.network.contactsOf(agent);
    for (const reader of readers) passOn(cognition, agent, reader, fact, "bulletin");
    if (fact.gathering === undefined || world.map === undefined || !parameters.parts.planning) continue;

    const to = appointmentFor(cognition, fact, true);
    const invitations = readers.map((listener): Invitation => ({
      line: { speaker: agent, move: "news" },
      listener,
      to,
    }));
    yield* answerInvitations(cognition, invitations);
  }
}
