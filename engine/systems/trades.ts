import type { Trade } from "../kernel/crew.ts";
import { crowdWork } from "./crowd/hand.ts";

/** Apart from the registry, so that a hand's thread starts without loading every system. */
export const TRADES: Trade[] = [crowdWork];
