import { win32 } from "node:path";
import { isAddress } from "../../minds/remote/address.ts";

/** A setting that names a model, by itself or as the end of an override's path. */
export const NAMES_A_MODEL = /(^|\.)(model|embedder)$/;

/** On any system, and unlike an hf: address. */
const LOCAL_PATH = /^([a-z]:|~|\.{1,2})?[/\\]/i;

function fileNameOnly(key: string, value: unknown): unknown {
  if (typeof value !== "string" || !NAMES_A_MODEL.test(key)) return value;
  // No run uses an address, but one may be left in a study under rules.
  if (isAddress(value)) return "";
  return LOCAL_PATH.test(value) ? win32.basename(value) : value;
}

/** Plain data with each model's path cut to the file's name, since a path often has the user's name in it. */
export function withoutPaths<Data>(data: Data): Data {
  return JSON.parse(JSON.stringify(data, fileNameOnly)) as Data;
}
