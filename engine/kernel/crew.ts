/** Work that a system shares out over the computer's cores. Every hand is trained from the same brief. */
export interface Trade<Brief = never, Hand = object> {
  id: string;
  /** The brief is copied to each hand, apart from its shared memory. */
  train(brief: Brief): Hand;
}

/** A hand, which may work on another thread. */
export type Hired<Hand> = {
  [Task in keyof Hand]: Hand[Task] extends (...order: infer Order) => infer Result
    ? (...order: Order) => Result | Promise<Result>
    : never;
};

/** What a system gets from its hands must not depend on how many there are. */
export interface Crew {
  hire<Brief, Hand>(trade: Trade<Brief, Hand>, brief: Brief): Hired<Hand>[];
}

export const SINGLE_HANDED: Crew = { hire: (trade, brief) => [trade.train(brief) as never] };
