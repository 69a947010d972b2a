import { z } from "zod";
import { authority } from "../connections/authority.ts";
import { InputError } from "../errors.ts";

export const PASSWORD_VARIABLE = "POPULACE_MQTT_PASSWORD";
export const STREAM_NAMES = ["messages", "posts", "events", "metrics"] as const;
export type StreamName = (typeof STREAM_NAMES)[number];

const SCHEMES = ["mqtt:", "mqtts:", "ws:", "wss:"];
const FASTEST_PACE = 1_000_000_000;

/** It never quotes the address, which may have a password in it. */
function problemOfAddress(address: string): string | undefined {
  const url = URL.parse(address);
  if (url === null || !SCHEMES.includes(url.protocol) || url.hostname === "")
    return "must begin with mqtt://, mqtts://, ws:// or wss://, and name a host";
  if (url.username !== "" || url.password !== "")
    return "must not hold a user name or password. Give them separately";
  if (url.port === "0") return "must not have port 0";
  if (url.search !== "" || url.hash !== "") return "must not have a ? or # part";
  if (url.protocol.startsWith("mqtt") && url.pathname.length > 1)
    return "can have a path only with ws:// or wss://";
  return undefined;
}

const settingsSchema = z.strictObject({
  isOn: z.boolean().default(false),
  address: z
    .string()
    .trim()
    .max(2000, "is too long")
    .superRefine((address, context) => {
      const problem = problemOfAddress(address);
      if (problem !== undefined) context.addIssue(problem);
    })
    .default("mqtt://localhost:1883"),
  user: z.string().trim().max(200, "is too long").default(""),
  certificate: authority,
  prefix: z
    .string()
    .trim()
    .max(200, "is too long")
    .regex(
      /^[\w.-]+(\/[\w.-]+)*$/,
      "must be letters, digits, dots, hyphens and underscores, with / between levels",
    )
    .default("populace"),
  streams: z
    .array(z.enum(STREAM_NAMES, `must be among ${STREAM_NAMES.join(", ")}`))
    .transform((chosen) => STREAM_NAMES.filter((name) => chosen.includes(name)))
    .default([...STREAM_NAMES]),
  takesInput: z.boolean().default(false),
  /** Simulated seconds in a real one. 0 means as fast as possible. */
  pace: z
    .int("must be a whole number")
    .min(0, "must not be negative")
    .max(FASTEST_PACE, "must be at most a billion")
    .default(0),
  /** Answers interviews and surveys. Empty means the run's own. A request can never name one. */
  model: z.string().max(4096).default(""),
});

export type BridgeSettings = z.output<typeof settingsSchema>;

const TITLES: Record<string, string> = {
  address: "The broker's address",
  user: "The user name",
  prefix: "The topic prefix",
  streams: "What is published",
};

export function parseSettings(given: unknown): BridgeSettings {
  const parsed = settingsSchema.safeParse(given);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(({ path: [field], message }) =>
    field === undefined ? `${message}.` : `${TITLES[String(field)] ?? `The ${String(field)}`} ${message}.`,
  );
  throw new InputError("bad-bridge-settings", problems.join(" "));
}

export const isEncrypted = ({ address }: BridgeSettings) => /^(mqtts|wss):/i.test(address);

export const secretNameOf = ({ address }: BridgeSettings) => {
  const { protocol, host } = new URL(address);
  return `mqtt ${protocol}//${host}`;
};
