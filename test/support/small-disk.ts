import { spawnSync } from "node:child_process";
import { rmSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { newFolder } from "./files.ts";

/** A real file system of a few megabytes. Nothing, where this user may not mount one. */
export function smallDisk(megabytes: number) {
  const folder = newFolder();
  if (spawnSync("mount", ["-t", "tmpfs", "-o", `size=${megabytes}m`, "tmpfs", folder]).status !== 0)
    return undefined;
  const filler = join(folder, "filler");
  const empty = () => rmSync(filler, { force: true });
  return {
    folder,
    empty,
    /** Takes up all the room but so many bytes. */
    fill(leaving = 0) {
      empty();
      const { bavail, bsize } = statfsSync(folder);
      writeFileSync(filler, Buffer.alloc(Math.max(0, bavail * bsize - leaving)));
    },
    [Symbol.dispose]: () => void spawnSync("umount", ["--lazy", folder]),
  };
}
