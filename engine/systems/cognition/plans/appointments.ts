import { DAY } from "../../../kernel/calendar.ts";
import { OUTSIDER } from "../../../kernel/people.ts";
import { appointed, attended, type Appointment } from "../events.ts";
import type { Cognition } from "../state.ts";

function announceNext({ world, state }: Cognition, agent: number): void {
  const [next] = state.appointments.get(agent) ?? [];
  world.signal(appointed, agent, next ?? null);
}

/** One for today also has the plan written anew. */
export function appoint(cognition: Cognition, agent: number, appointment: Appointment): void {
  const { world, state } = cognition;
  const others = (state.appointments.get(agent) ?? []).filter(({ id }) => id !== appointment.id);
  state.appointments.set(
    agent,
    [...others, { ...appointment }].sort((a, b) => a.starts - b.starts),
  );
  const isToday = Math.floor(appointment.starts / DAY) === Math.floor(world.now / DAY);
  if (appointment.isPlanned && isToday) state.revisions.set(agent, appointment.title);
  announceNext(cognition, agent);
}

export function dropPastAppointments(cognition: Cognition): void {
  const { world, state } = cognition;
  for (const [agent, appointments] of state.appointments) {
    if (appointments[0]!.ends > world.now) continue;
    const ahead = appointments.filter(({ ends }) => ends > world.now);
    if (ahead.length > 0) state.appointments.set(agent, ahead);
    else state.appointments.delete(agent);
    announceNext(cognition, agent);
  }
}

/** The share of a span of today or tomorrow that the agent's shifts take up. */
export function shareOnDuty({ state }: Cognition, agent: number, starts: number, ends: number): number {
  const overlap = (at: number) =>
    Math.max(0, Math.min(ends, state.shifts[at + 1]!) - Math.max(starts, state.shifts[at]!));
  return (overlap(4 * agent) + overlap(4 * agent + 2)) / (ends - starts);
}

/** The share of a span that is free, which is 0 if another appointment falls in it. */
export function shareFree(cognition: Cognition, agent: number, { id, starts, ends }: Appointment): number {
  const others = cognition.state.appointments.get(agent) ?? [];
  const isTaken = others.some((other) => other.id !== id && other.starts < ends && starts < other.ends);
  return isTaken ? 0 : 1 - shareOnDuty(cognition, agent, starts, ends);
}

/** Counts once, however often the agent steps out and comes back. */
export function attend({ world, state }: Cognition, agent: number, id: string): void {
  const appointment = state.appointments.get(agent)?.find((each) => each.id === id);
  if (appointment === undefined || appointment.hasCome) return;
  appointment.hasCome = true;
  state.looksAt[agent] = world.now;
  const knowledge = state.knowledge.get(agent)?.get(id);
  if (knowledge) knowledge.hasCome = true;
  else state.totals.meetingsKept += 1;
  world.record(attended, agent, OUTSIDER, {
    occasion: id,
    title: appointment.title,
    wasPlanned: appointment.isPlanned,
  });
}
