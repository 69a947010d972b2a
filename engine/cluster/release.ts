import { join } from "node:path";
import { VERSION } from "../installation.ts";
import { fingerprintOf } from "./fingerprint.ts";

/** Written in by the build, which ships no sources. */
declare const BUILT_FINGERPRINT: string | undefined;

const fingerprint =
  typeof BUILT_FINGERPRINT === "string"
    ? BUILT_FINGERPRINT
    : fingerprintOf(join(import.meta.dirname, "../.."));

/** Only the same code gives the same results, so work passes only between machines that agree in this. */
export const RELEASE = `${VERSION}+${fingerprint}`;
