import { z } from "zod";
import type { EventKind } from "../../kernel/system.ts";
import type { Parameters } from "./parameters.ts";
import { accordOf, statementShown } from "./questions.ts";

const NOT_STORED = "It is not stored, but worked out when an agent of a crowd is opened.";
const stance = z.object({ stance: z.int().describe("0 to disagree, 1 for neutral and 2 to agree") });

type OfStance = EventKind<z.output<typeof stance>, Parameters>;

export const stood: OfStance = {
  id: "crowd.stood",
  description: `The agent took a stance, at the start or after a message. ${NOT_STORED}`,
  data: stance,
  memory: ({ data }, parameters) =>
    `You decided that you ${accordOf(data.stance, parameters)} the statement "${statementShown(parameters)}"`,
};

export const wasTold: OfStance = {
  id: "crowd.told",
  description: `A contact told the agent their stance. ${NOT_STORED}`,
  data: stance,
  memory: ({ data }, parameters) =>
    `Someone you know told you that they ${accordOf(data.stance, parameters)} the statement.`,
};

export const spokeOut: OfStance = {
  id: "crowd.spoke",
  description: `The agent told their contacts their stance. ${NOT_STORED}`,
  data: stance,
  memory: ({ data }, parameters) =>
    `You told people you know that you ${accordOf(data.stance, parameters)} the statement.`,
};
