import type { AnySystem } from "../kernel/system.ts";
import { agents } from "./agents/system.ts";
import { city } from "./city/system.ts";
import { cognition } from "./cognition/system.ts";
import { opinion } from "./opinion/system.ts";
import { social } from "./social/system.ts";
import { survey } from "./survey/system.ts";

/** Every system that a study can have. At one instant they start in this order. */
export const SYSTEMS: AnySystem[] = [opinion, city, cognition, social, survey, agents];
