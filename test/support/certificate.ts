import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { newFolder } from "./files.ts";

/** A certificate for 127.0.0.1 that is its own authority. */
export function newCertificate() {
  const folder = newFolder();
  const [certificate, key] = [join(folder, "certificate.pem"), join(folder, "key.pem")];
  const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=lab";
  const flags = ["-addext", "subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key];
  execFileSync("openssl", [...request.split(" "), ...flags], { stdio: "pipe" });
  return { certificate, key };
}
