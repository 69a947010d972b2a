import type { AnySystem } from "../kernel/system.ts";
import { city } from "./city/system.ts";
import { opinion } from "./opinion/system.ts";

/** Every system that a study can switch on. At one instant they start in this order. */
export const SYSTEMS: AnySystem[] = [opinion, city];
