import { closeSync, existsSync, fstatSync, openSync, readSync } from "node:fs";

// The layouts are those of https://www.sqlite.org/fileformat2.html.
const MAGIC = "SQLite format 3\0";
const HEADER = { bytes: 100, userVersion: 60, applicationId: 68 };
const LOG = { headerBytes: 32, pageSize: 8, salt: 16 };
const FRAME = { headerBytes: 24, page: 0, pagesAfterCommit: 4, salt: 8 };

export interface FileHeader {
  applicationId: number;
  version: number;
}

function openToRead(path: string) {
  const descriptor = openSync(path, "r");
  return {
    size: fstatSync(descriptor).size,
    read(position: number, length: number): Buffer {
      const bytes = Buffer.alloc(length);
      readSync(descriptor, bytes, { position });
      return bytes;
    },
    [Symbol.dispose]: () => closeSync(descriptor),
  };
}

/** The start of the first page as it was last committed to the write-ahead log, if it is there. */
function headerInLog(path: string): Buffer | undefined {
  if (!existsSync(path)) return undefined;
  using log = openToRead(path);
  const start = log.read(0, LOG.headerBytes);
  const frameBytes = FRAME.headerBytes + start.readUInt32BE(LOG.pageSize);
  let written: Buffer | undefined;
  let committed: Buffer | undefined;
  for (let at = LOG.headerBytes; at + frameBytes <= log.size; at += frameBytes) {
    const frame = log.read(at, FRAME.headerBytes + HEADER.bytes);
    // Another salt marks what is left of an earlier log.
    if (frame.readBigUInt64BE(FRAME.salt) !== start.readBigUInt64BE(LOG.salt)) break;
    if (frame.readUInt32BE(FRAME.page) === 1) written = frame.subarray(FRAME.headerBytes);
    if (frame.readUInt32BE(FRAME.pagesAfterCommit) > 0) committed = written;
  }
  return committed;
}

/**
 * Reads a database's format without SQLite, which writes beside any file that it opens. Nothing, if it is no database.
 * This process must not have the file open, since closing it here would drop that connection's locks.
 */
export function peekAtHeader(path: string): FileHeader | undefined {
  using file = openToRead(path);
  const own = file.read(0, HEADER.bytes);
  if (own.toString("latin1", 0, MAGIC.length) !== MAGIC) return undefined;
  const header = headerInLog(`${path}-wal`) ?? own;
  return {
    applicationId: header.readInt32BE(HEADER.applicationId),
    version: header.readInt32BE(HEADER.userVersion),
  };
}
