import { hash, randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createReadStream, existsSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { stringify } from "devalue";
import sirv from "sirv";
import { WebSocketServer } from "ws";
import { apiOf, type Api } from "../api/api.ts";
import type { Engine } from "../api/engine.ts";
import { zipOf } from "../bundle/archive.ts";
import { InputError, messageOf, PopulaceError, toFailure } from "../errors.ts";
import { RENDERER_FOLDER } from "../installation.ts";
import { inScratch } from "../store/scratch.ts";
import { securityHeaders } from "./content-policy.ts";
import { servePage } from "./page-link.ts";

const LOOPBACK = "127.0.0.1";
const LARGEST_MESSAGE_BYTES = 16_000_000;

export interface PageServer {
  /** Carries the token in its fragment, which a browser does not send or pass on. */
  url: string;
  close(): void;
}

/** The tables as a zip, unless `file` asks for the report or a bundle. The handlers check the query's values. */
async function exported(api: Api, query: URLSearchParams, folder: string): Promise<NodeJS.ReadableStream> {
  const [study, file] = [query.get("study") ?? "", join(folder, "download")];
  if (query.has("file")) {
    await api("writeStudyFile", { study, kind: query.get("file") as never, file });
    return createReadStream(file);
  }
  const format = (query.get("format") ?? undefined) as never;
  const { files } = await api("exportStudy", {
    study,
    trips: query.get("trips") ?? undefined,
    format,
    folder,
  });
  return zipOf(folder, files);
}

async function sendExport(engine: Engine, query: URLSearchParams, response: ServerResponse): Promise<void> {
  try {
    await inScratch(engine.workspace, async (folder) => {
      const content = await exported(apiOf(engine), query, folder);
      // A report is saved and never shown here, where it would share the page's origin.
      response.writeHead(200, {
        "Content-Type": query.get("file") === "report" ? "application/octet-stream" : "application/zip",
        "Content-Disposition": "attachment",
      });
      await pipeline(content, response);
    });
  } catch (error) {
    if (!response.headersSent)
      response.writeHead(error instanceof InputError ? 400 : 500, { "Content-Type": "application/json" });
    response.end(JSON.stringify({ error: toFailure(error) }));
  }
}

/** Serves the interface to a browser on this computer. The page's files are public, and all data needs the token. */
export async function serve(engine: Engine, port: number): Promise<PageServer> {
  if (!existsSync(RENDERER_FOLDER))
    throw new PopulaceError("not-built", "The interface is not built. Run npm run build.");
  const token = randomBytes(24).toString("base64url");
  const server = createServer().listen(port, LOOPBACK);
  await once(server, "listening").catch((error: unknown) => {
    throw new PopulaceError("cannot-listen", `Port ${port} cannot be used: ${messageOf(error)}`);
  });
  const host = `${LOOPBACK}:${(server.address() as AddressInfo).port}`;
  const origin = `http://${host}`;

  const urlOf = (request: IncomingMessage) => URL.parse(request.url ?? "", origin) ?? new URL(origin);
  // The Host check stops a foreign site that points its own name at this address.
  const isLocal = ({ headers }: IncomingMessage) =>
    headers.host === host && (headers.origin ?? origin) === origin;
  const isTrusted = (request: IncomingMessage) => {
    const given = urlOf(request).searchParams.get("token") ?? "";
    return (
      isLocal(request) && timingSafeEqual(hash("sha256", given, "buffer"), hash("sha256", token, "buffer"))
    );
  };

  const sendFile = sirv(RENDERER_FOLDER);
  server.on("request", (request, response) => {
    response.setHeaders(new Map(Object.entries(securityHeaders(`'self' ws://${host}`))));
    const { pathname, searchParams } = urlOf(request);
    const isExport = pathname === "/export";
    if (!(isExport ? isTrusted(request) : isLocal(request))) response.writeHead(403).end("Forbidden");
    else if (isExport) void sendExport(engine, searchParams, response);
    else sendFile(request, response);
  });

  const sockets = new WebSocketServer({
    server,
    path: "/api",
    maxPayload: LARGEST_MESSAGE_BYTES,
    verifyClient: ({ req }: { req: IncomingMessage }) => isTrusted(req),
  });
  sockets.on("connection", (socket) => {
    const link = servePage(() => engine, {
      post: (message: string) => socket.send(message),
      on: (receive) => void socket.on("message", receive),
      // Answers hold typed arrays, which JSON cannot.
      serialize: (message) => stringify(message),
      deserialize: (bytes: Buffer) => JSON.parse(bytes.toString()) as unknown,
    });
    socket.on("close", () => link.close()).on("error", () => socket.terminate());
  });

  return {
    url: `${origin}/#token=${token}`,
    close() {
      for (const socket of sockets.clients) socket.terminate();
      server.close().closeAllConnections();
    },
  };
}
