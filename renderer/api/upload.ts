import { call } from "./connection.ts";

const PART_BYTES = 2_000_000;

export async function base64Of(part: Blob): Promise<string> {
  return new Uint8Array(await part.arrayBuffer()).toBase64();
}

/** Hands a file that the user chose to the engine. */
export async function upload(file: File): Promise<{ upload: string; name: string }> {
  let id = await call("upload", { base64: "" });
  for (let sent = 0; sent < file.size; sent += PART_BYTES) {
    id = await call("upload", { upload: id, base64: await base64Of(file.slice(sent, sent + PART_BYTES)) });
  }
  return { upload: id, name: file.name };
}
