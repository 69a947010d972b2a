import { call } from "./connection.ts";

const PART_BYTES = 2_000_000;

export async function base64Of(part: Blob): Promise<string> {
  return new Uint8Array(await part.arrayBuffer()).toBase64();
}

/** Hands a file that the user chose to the engine. `onSent` gets the share so far, and may throw to stop. */
export async function upload(
  file: File,
  onSent?: (share: number) => void,
): Promise<{ upload: string; name: string }> {
  let id = await call("upload", { base64: "" });
  for (let sent = 0; sent < file.size; sent += PART_BYTES) {
    id = await call("upload", { upload: id, base64: await base64Of(file.slice(sent, sent + PART_BYTES)) });
    onSent?.(Math.min(1, (sent + PART_BYTES) / file.size));
  }
  return { upload: id, name: file.name };
}
