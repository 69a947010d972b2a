type FaultKind = "refused" | "unknown-host" | "unreachable" | "tls";

const FAULTS: [code: RegExp, kind: FaultKind, inWords: (host: string) => string][] = [
  [
    /ECONNREFUSED/,
    "refused",
    (host) =>
      `Nothing is listening at ${host}. Check the port, and that the server is running and open to this computer.`,
  ],
  [/ENOTFOUND|EAI_AGAIN/, "unknown-host", (host) => `No computer was found by the name in ${host}.`],
  [/EHOSTUNREACH|ENETUNREACH/, "unreachable", (host) => `${host} cannot be reached from this computer.`],
  [
    /WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG|^EPROTO$/,
    "tls",
    (host) =>
      `${host} does not speak TLS. Leave the s off the start of its address, as in http:// for https://.`,
  ],
  [/CERT_ALTNAME/, "tls", (host) => `The certificate of ${host} is for another name.`],
  [/CERT_HAS_EXPIRED/, "tls", (host) => `The certificate of ${host} has expired.`],
  [
    /CERTIFICATE_REQUIRED/,
    "tls",
    (host) => `${host} wants a certificate from each client, and Populace has none.`,
  ],
  [
    /SELF_SIGNED|UNABLE_TO_(VERIFY|GET)/,
    "tls",
    (host) =>
      `The certificate of ${host} is not from a trusted authority. Give your own authority's certificate where the form asks for one, or add it to the system's trusted certificates for the app, or name its file in NODE_EXTRA_CA_CERTS for the command line.`,
  ],
];

/** What went wrong on the way to any kind of server, from the code of Node's error. Nothing, if the code is not the network's. */
export function networkFault(code: unknown, host: string): { kind: FaultKind; message: string } | undefined {
  const [, kind, inWords] = FAULTS.find(([pattern]) => pattern.test(String(code))) ?? [];
  return kind && inWords && { kind, message: inWords(host) };
}
