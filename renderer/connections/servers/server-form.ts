import type { Output } from "../../../engine/api/shared.ts";

export type Server = Output<"servers">["servers"][number];
export type Defaults = Output<"servers">["defaults"];
export type Limits = Output<"servers">["limits"];

/** A server's settings as they are typed. */
export function formOf(server: Server | undefined, defaults: Defaults) {
  const { endpoints, model, keyVariable, timeoutSeconds, inputPrice, outputPrice } = server?.settings ?? {
    ...defaults,
    endpoints: [{ address: "", concurrency: defaults.concurrency }],
    model: "",
    inputPrice: 0,
    outputPrice: 0,
  };
  return {
    endpoints: endpoints.map(({ address, concurrency }) => ({ address, concurrency: String(concurrency) })),
    model,
    key: "",
    keyVariable,
    timeoutSeconds: String(timeoutSeconds),
    inputPrice: String(inputPrice || ""),
    outputPrice: String(outputPrice || ""),
  };
}

export type ServerForm = ReturnType<typeof formOf>;

const numberIn = (typed: string) => Number(typed.replace(",", "."));

export function orderOf({ key, ...form }: ServerForm, server: Server | undefined) {
  const endpoints = form.endpoints
    .filter(({ address }) => address.trim() !== "")
    .map(({ address, concurrency }) => ({ address, concurrency: numberIn(concurrency) }));
  const settings = {
    endpoints,
    model: form.model,
    keyVariable: form.keyVariable.trim(),
    timeoutSeconds: numberIn(form.timeoutSeconds),
    inputPrice: numberIn(form.inputPrice),
    outputPrice: numberIn(form.outputPrice),
  };
  return { settings, key: key.trim() || undefined, replaces: server?.reference };
}

export function problemOf({ settings }: ReturnType<typeof orderOf>, limits: Limits): string | undefined {
  const { endpoints, timeoutSeconds, inputPrice, outputPrice, keyVariable } = settings;
  const isCount = (value: number) => Number.isInteger(value) && value >= 1 && value <= limits.concurrency;
  if (!endpoints.every(({ concurrency }) => isCount(concurrency)))
    return `Requests at a time must be a whole number from 1 to ${limits.concurrency}.`;
  if (!(timeoutSeconds > 0 && timeoutSeconds <= limits.timeoutSeconds))
    return `The time limit must be above 0, and at most ${limits.timeoutSeconds} seconds.`;
  if (![inputPrice, outputPrice].every((price) => price >= 0 && price <= limits.price))
    return `A price must be a number from 0 to ${limits.price}.`;
  if (keyVariable !== "" && !keyVariable.includes("API_KEY"))
    return "The variable must have API_KEY in its name.";
  return undefined;
}
