import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as delay } from "node:timers/promises";

const CHUNK_BYTES = 2 ** 18;

/** Stands in for huggingface.co on loopback: one file at any address that does not say "absent". */
export async function startHub(content: Buffer) {
  const hub = { chunkMilliseconds: 0, sentBytes: 0 };
  const answer = async (request: IncomingMessage, response: ServerResponse) => {
    if (request.url === "/" || request.url!.includes("absent")) return void response.writeHead(404).end();
    const range = /bytes=(\d+)-(\d*)/.exec(request.headers.range ?? "");
    const start = Number(range?.[1] ?? 0);
    const end = Math.min(content.length, range?.[2] ? Number(range[2]) + 1 : Infinity);
    response.writeHead(range ? 206 : 200, {
      "Accept-Ranges": "bytes",
      "Content-Length": end - start,
      ...(range && { "Content-Range": `bytes ${start}-${end - 1}/${content.length}` }),
    });
    for (let at = start; request.method === "GET" && at < end && !response.destroyed; at += CHUNK_BYTES) {
      const chunk = content.subarray(at, Math.min(end, at + CHUNK_BYTES));
      await new Promise((resolve) => response.write(chunk, resolve));
      hub.sentBytes += chunk.length;
      if (hub.chunkMilliseconds > 0) await delay(hub.chunkMilliseconds);
    }
    response.end();
  };
  const server = createServer((request, response) => void answer(request, response)).listen(0, "127.0.0.1");
  await once(server, "listening");
  return Object.assign(hub, {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  });
}
