import { networkFault } from "../connections/network-faults.ts";
import { messageOf, PopulaceError } from "../errors.ts";
import { partsOf, PASSWORD_VARIABLE, type QueueTarget } from "./address.ts";

const CAUSES: [sign: RegExp, cause: string][] = [
  [/NOAUTH/, `It needs a password. Enter it, or set ${PASSWORD_VARIABLE}.`],
  [/WRONGPASS/, "The password or the user's name is wrong."],
  [/NOPERM/, "This user lacks a permission. It needs all commands, on the keys and channels populace:*."],
  [/DENIED/, "Redis is in protected mode. Give it a password, so that it takes other computers."],
  [/DB index/, "It has no database of that number."],
  [/OOM/, "Redis is out of memory. Raise its maxmemory."],
  [/MISCONF/, "Redis cannot write to its disk, and takes nothing new."],
  [/READONLY/, "It is a replica. Name the primary."],
  [/Protocol error/, "What answers there is not Redis or Valkey."],
];

/** Redis says nothing to a client that is wrong about TLS. */
function silence({ address }: QueueTarget): string {
  return partsOf(address).isTls
    ? "It does not answer. A firewall may be in the way, or it has no TLS and the address must begin with redis://."
    : "It does not answer. A firewall may be in the way, or it wants TLS and the address must begin with rediss://.";
}

/** An error of the network, of TLS or of Redis, in the user's terms. */
export function queueFailure(error: unknown, target: QueueTarget): PopulaceError {
  const { code } = error as NodeJS.ErrnoException;
  const sign = `${code} ${messageOf(error)}`;
  const isSilence = /ETIMEDOUT|ECONNRESET|EPIPE|time(d )?out|is closed/i.test(sign);
  const cause =
    networkFault(code, new URL(target.address).host)?.message ??
    CAUSES.find(([pattern]) => pattern.test(sign))?.[1] ??
    (isSilence ? silence(target) : messageOf(error));
  return new PopulaceError("queue-unreachable", `The queue at ${target.address} cannot be used. ${cause}`);
}
