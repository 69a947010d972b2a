import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { corner, townXml } from "./town.ts";

export const TOWN_BOX = [...corner(-1, -1), ...corner(12, 12)] as [number, number, number, number];

/** Nominatim and Overpass on loopback. Each mishap takes the place of one answer, in turn. */
export async function serveMaps(mishaps: ((response: ServerResponse) => void)[] = []) {
  const requests: { at: number; url: string; agent: string | undefined; body: string }[] = [];
  const [west, south, east, north] = TOWN_BOX.map(String);
  const server = createServer((request, response) => {
    void text(request).then((body) => {
      requests.push({ at: performance.now(), url: request.url!, agent: request.headers["user-agent"], body });
      const mishap = mishaps.shift();
      if (mishap) return mishap(response);
      const matches = [{ display_name: "Gridton, Testshire", boundingbox: [south, north, west, east] }];
      response.end(
        request.url!.startsWith("/search")
          ? JSON.stringify(request.url!.includes("Nowhere") ? [] : matches)
          : townXml(),
      );
    });
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    requests,
    nominatim: `${origin}/search`,
    overpass: `${origin}/interpreter`,
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}
