import { messageOf } from "../errors.ts";
import { isEncrypted, type BridgeSettings } from "./settings.ts";

/** The reason codes of MQTT. */
const REASON = { oldVersion: 1, unsupportedVersion: 132, badLogin: 134, notAuthorized: 135 };

/** Why there is no connection. With no error, the other end closed it. */
export function causeOf(error: unknown, settings: BridgeSettings): string {
  const { protocol, host, hostname } = new URL(settings.address);
  const code = (error as { code?: string | number } | undefined)?.code;
  if (error === undefined || code === "ECONNRESET" || code === "EPIPE")
    return `${host} closed the connection. If it is running, check that its port is for ${protocol}//, which is ${isEncrypted(settings) ? "with" : "without"} TLS.`;

  switch (code) {
    case "ECONNREFUSED":
      return `Nothing is listening at ${host}. Is the broker running?`;
    case "ENOTFOUND":
    case "EAI_AGAIN":
      return `The name ${hostname} could not be found.`;
    case "EHOSTUNREACH":
    case "ENETUNREACH":
    case "ETIMEDOUT":
      return `${host} cannot be reached from this computer.`;
    case REASON.badLogin:
    case REASON.notAuthorized:
      return settings.user === ""
        ? "The broker wants a user name and password."
        : "The broker refused the user name or password.";
    case REASON.oldVersion:
    case REASON.unsupportedVersion:
      return "The broker does not speak MQTT 5.";
    case "ERR_TLS_CERT_ALTNAME_INVALID":
      return `The broker's certificate is not for the name ${hostname}.`;
    case "CERT_HAS_EXPIRED":
      return "The broker's certificate has expired.";
    case "DEPTH_ZERO_SELF_SIGNED_CERT":
    case "SELF_SIGNED_CERT_IN_CHAIN":
    case "UNABLE_TO_VERIFY_LEAF_SIGNATURE":
    case "UNABLE_TO_GET_ISSUER_CERT_LOCALLY":
      return "The broker's certificate is not from an authority that is trusted here. Give that authority's certificate.";
    case "ERR_SSL_WRONG_VERSION_NUMBER":
    case "EPROTO":
      return `${host} does not speak TLS on that port.`;
    default:
      return /timeout/i.test(messageOf(error))
        ? `${host} does not answer.`
        : `The connection to ${host} failed: ${messageOf(error)}`;
  }
}
