export interface Order {
  text: string;
  /** The stated chance that an adult with a car votes to leave at once. */
  urgency: number;
  issuedAt: number;
  dangerAt: number;
  liftedAt: number;
}

/** A household whose home lies under an order, whether or not it has heard. */
export interface Ordered {
  zone: string;
  /** The first order that covered it, from which its times are counted, and the latest that it heard. */
  first: Order;
  heard: Order;
  stage: "unaware" | "weighing" | "staying" | "gathering" | "packing" | "away" | "back";
  /** How often it has voted, on any order. */
  votes: number;
  /** When it next confers, or has finished packing. */
  nextAt: number;
  /** When it reaches a shelter or an exit. */
  safeAt: number;
}

/** By household. */
export type Evacuation = Map<number, Ordered>;

export const hasComplied = ({ stage }: Ordered) => !["unaware", "weighing", "staying"].includes(stage);
export const isLeaving = (ordered: Ordered | undefined) =>
  ordered?.stage === "gathering" || ordered?.stage === "packing";

/** A danger that comes after an earlier one has passed is counted afresh. Those who are still leaving, or away, go on. */
export function newEmergency(zone: string, order: Order, earlier: Ordered | undefined): Ordered {
  const fresh: Ordered = {
    zone,
    first: order,
    heard: order,
    stage: "unaware",
    votes: earlier?.votes ?? 0,
    nextAt: 0,
    safeAt: Infinity,
  };
  if (earlier?.stage === "away")
    return { ...fresh, stage: "away", safeAt: Math.max(order.issuedAt, earlier.safeAt) };
  return earlier && isLeaving(earlier) ? { ...fresh, stage: earlier.stage, nextAt: earlier.nextAt } : fresh;
}
