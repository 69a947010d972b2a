import { networkFault } from "../connections/network-faults.ts";
import { messageOf } from "../errors.ts";
import { isEncrypted, type BridgeSettings } from "./settings.ts";

/** The reason codes of MQTT. */
const REASON = { oldVersion: 1, unsupportedVersion: 132, badLogin: 134, notAuthorized: 135 };

/** Why there is no connection. With no error, the other end closed it. */
export function causeOf(error: unknown, settings: BridgeSettings): string {
  const { protocol, host } = new URL(settings.address);
  const code = (error as { code?: string | number } | undefined)?.code;
  if (error === undefined || code === "ECONNRESET" || code === "EPIPE")
    return `${host} closed the connection. If it is running, check that its port is for ${protocol}//, which is ${isEncrypted(settings) ? "with" : "without"} TLS.`;

  const fault = networkFault(code, host);
  if (fault !== undefined) return fault.message;
  switch (code) {
    case REASON.badLogin:
    case REASON.notAuthorized:
      return settings.user === ""
        ? "The broker wants a user name and password."
        : "The broker refused the user name or password.";
    case REASON.oldVersion:
    case REASON.unsupportedVersion:
      return "The broker does not speak MQTT 5.";
    default:
      return /timeout|ETIMEDOUT/i.test(messageOf(error))
        ? `${host} does not answer.`
        : `The connection to ${host} failed: ${messageOf(error)}`;
  }
}
