import { X509Certificate } from "node:crypto";
import { z } from "zod";

const LONGEST = 100_000;

function isCertificate(text: string): boolean {
  try {
    return new X509Certificate(text).raw.length > 0 && !text.includes("PRIVATE KEY");
  } catch {
    return false;
  }
}

/** The certificate of the authority to trust for one server, in place of the usual ones. Empty means those. */
export const authority = z
  .string()
  .trim()
  .max(LONGEST, "is too long")
  .refine((text) => text === "" || isCertificate(text), "must be in PEM form, with no private key")
  .default("");
