// One line for each system that a study can have. docs/adding-a-system.md has the recipe.
export { agents } from "./agents/system.ts";
export { city } from "./city/system.ts";
export { cognition } from "./cognition/system.ts";
export { commons } from "./commons/system.ts";
export { crowd } from "./crowd/system.ts";
export { economy } from "./economy/system.ts";
export { games } from "./games/system.ts";
export { meeting } from "./meeting/system.ts";
export { opinion } from "./opinion/system.ts";
export { social } from "./social/system.ts";
export { survey } from "./survey/system.ts";
