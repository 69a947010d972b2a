import { argumentsOf } from "./commands.ts";

/** The commands that `npm run test:manual` leaves out, each with its reason. */
const LEFT_OUT: [command: RegExp, reason: string][] = [
  [
    /^(sudo|npm (ci|install|uninstall|pack)|git clone)\b/,
    "It installs software, from outside this computer.",
  ],
  [/^npm run (-s )?dist\b/, "It builds a package, which takes minutes and has a test of its own."],
  [/^npm run (-s )?bench\b/, "A benchmark needs a quiet machine, and minutes."],
  [
    /^(\w+=\S+ )*(npm test|npm run (-s )?(test:\w+|lint|typecheck|format|build)|\.ci\/run)\b/,
    "It is one of the project's checks.",
  ],
  [/^npm (start|run (-s )?tour)\b/, "It opens the window, as the desktop tests do."],
  [/^npm run (-s )?record\b/, "It runs a real model for many minutes, and replaces a shipped file."],
  [/^npx populace\b/, "It needs an installed package, whose test runs it."],
  [/^npm version\b/, "It commits and tags a release."],
];

/** All that the script has stand-ins for, besides Populace. */
const KNOWN_PROGRAM = /^(cat|cd|cp|export|mkdir|openssl|redis-server|llama-server|mosquitto_(sub|pub|rr)) /;

export const reasonToLeaveOut = (command: string) => LEFT_OUT.find(([pattern]) => pattern.test(command))?.[1];

export const canRun = (command: string) => argumentsOf(command) !== undefined || KNOWN_PROGRAM.test(command);
