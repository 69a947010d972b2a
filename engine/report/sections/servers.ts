import { fallbackOf, unweighable } from "../../minds/remote/in-words.ts";
import type { ReportedArm } from "../record.ts";

/** An arm's runs name one reference, which fixes how its server is asked. */
const serverOf = ({ runs }: ReportedArm) => runs[0]?.header.model?.server;

export const keepsOwnTemperature = (arm: ReportedArm) => serverOf(arm)?.refuses.includes("temperature");

/** How choices were read, where a server could not do just what the study says. */
export function readingOnServer(arm: ReportedArm): string | undefined {
  const server = serverOf(arm);
  const { reading } = arm.study.mind;
  if (server === undefined || reading === "stated") return undefined;
  const fallback = fallbackOf(server);
  if (reading === "constrained") return fallback;
  if (server.topLogprobs === 0) return `${fallback}, since the server gives no log-probabilities`;
  return `label probabilities among the server's ${server.topLogprobs} likeliest tokens (or, for any question with ${unweighable(server)}, by ${fallback})`;
}

export function howServersWereAsked(arm: ReportedArm): string[] {
  const server = serverOf(arm);
  if (server === undefined) return [];
  return [
    `The model was asked through an OpenAI-compatible server, which called it ${server.answersAs}. Its weights could not be checked.`,
    server.continues
      ? "The first word of a reply was written for it, except under a schema."
      : "The server could not go on from a first word, so none was written for the model.",
    ...(server.thinks ? ["The model thought before each answer, and its thoughts were not kept."] : []),
    ...(server.refuses.includes("seed") ? ["The server took no seed."] : []),
  ];
}
