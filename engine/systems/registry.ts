import type { AnySystem } from "../kernel/system.ts";
import { agents } from "./agents/system.ts";
import { city } from "./city/system.ts";
import { cognition } from "./cognition/system.ts";
import { commons } from "./commons/system.ts";
import { crowd } from "./crowd/system.ts";
import { economy } from "./economy/system.ts";
import { games } from "./games/system.ts";
import { meeting } from "./meeting/system.ts";
import { opinion } from "./opinion/system.ts";
import { social } from "./social/system.ts";
import { survey } from "./survey/system.ts";

/** Every system that a study can have. At one instant they start in this order. */
export const SYSTEMS: AnySystem[] = [
  opinion,
  economy,
  city,
  cognition,
  social,
  games,
  meeting,
  commons,
  crowd,
  survey,
  agents,
];
