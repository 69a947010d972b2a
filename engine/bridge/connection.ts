import { Link } from "./link.ts";
import type { BridgeMeans } from "./means.ts";
import { Publisher } from "./publisher.ts";
import { Reception } from "./reception.ts";
import type { RequestLog } from "./request-log.ts";
import type { Counts } from "./run-feed.ts";
import type { BridgeSettings } from "./settings.ts";
import { payloadOf } from "./topics.ts";

export { testConnection } from "./client.ts";

/** A reply is dropped while the broker owes its word on so many publications. */
const MOST_UNANSWERED = 200;

interface Parts {
  means: BridgeMeans;
  settings: BridgeSettings;
  password: string | undefined;
  counts: Counts;
  log: RequestLog;
  model: () => string;
}

/** The bridge at work with one broker. This file and all behind it load only once the bridge is used. */
export class Connection {
  readonly link: Link;
  readonly publisher: Publisher;
  readonly reception: Reception;
  readonly #counts: Counts;

  constructor({ means, settings, password, counts, log, model }: Parts) {
    this.#counts = counts;
    this.reception = new Reception({
      means,
      log,
      model,
      reply: (id, fields) => void this.#reply(id, fields),
    });
    this.link = new Link(settings, password, (request) => void this.reception.receive(request));
    const { workspace, queue } = means;
    this.publisher = new Publisher({ workspace, live: queue.live, settings, link: this.link, counts });
  }

  /** Publishes what is left for as long as the signal allows, and returns the runs with more. */
  async close(signal: AbortSignal): Promise<string[]> {
    this.reception.stop();
    await this.publisher.flush(signal);
    await this.link.close();
    return this.publisher.stop();
  }

  async #reply(id: string | null, fields: object): Promise<void> {
    const { link } = this;
    const hasRoom = link.unanswered < MOST_UNANSWERED;
    if (hasRoom && (await link.publish(link.topics.reply(id), payloadOf(fields))) === "taken") return;
    this.#counts.droppedReplies += 1;
  }
}
