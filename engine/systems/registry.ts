import type { System } from "../kernel/system.ts";
import { opinion } from "./opinion/system.ts";

/** Every system that a study can switch on. At one instant they start in this order. */
export const SYSTEMS: System[] = [opinion];
