import type { Secrets } from "../connections/secrets.ts";
import type { Settings } from "../store/settings.ts";
import { parseQueueUrl, PASSWORD_VARIABLE, type QueueTarget } from "./address.ts";
import type { Dispatch } from "./dispatch.ts";
import type { RunErrand } from "./spread-runs.ts";

const SAVED = "cluster";

type Saved = Omit<QueueTarget, "password">;

/** BullMQ takes a moment to load, and most users never need it. */
const withQueues = () => import("./dispatch.ts");
const leftByStudy = (study: string) => `former queue of ${study}`;
const ofStudy = (study: string) => `queue of ${study}`;

/** The queues that a workspace uses: the one that is set up in the app, and the one on which each study runs. */
export class Cluster {
  readonly #settings: Settings;
  readonly #secrets: Secrets;

  constructor(settings: Settings, secrets: Secrets) {
    this.#settings = settings;
    this.#secrets = secrets;
  }

  get saved(): Saved | undefined {
    return this.#settings.get(SAVED) as Saved | undefined;
  }

  /** Without a password, the one that is kept for the address stays. */
  async save({ url, password, certificate }: { url: string; password?: string; certificate?: string }) {
    const { address, password: inUrl } = parseQueueUrl(url);
    if (this.saved?.address !== address) await this.forget();
    if (password || inUrl) await this.#secrets.set(address, password || inUrl!);
    this.#settings.set(SAVED, { address, certificate: certificate || undefined } satisfies Saved);
  }

  async forget(): Promise<void> {
    if (this.saved) await this.#secrets.set(this.saved.address, null);
    this.#settings.remove(SAVED);
  }

  async hasPassword(): Promise<boolean> {
    return this.saved !== undefined && (await this.#secrets.get(this.saved.address)) !== undefined;
  }

  async targetOf(url: string): Promise<QueueTarget> {
    const { address, password } = parseQueueUrl(url);
    if (password !== undefined) await this.#secrets.set(address, password);
    return {
      address,
      password: (await this.#secrets.get(address)) ?? (process.env[PASSWORD_VARIABLE] || undefined),
      certificate: this.saved?.address === address ? this.saved.certificate : undefined,
    };
  }

  /** Throws, naming the cause, if the queue cannot be used. */
  async inspect(url: string) {
    const target = await this.targetOf(url);
    return { address: target.address, ...(await (await withQueues()).inspect(target)) };
  }

  /** `null` for a study that runs on this computer. */
  addressOf(study: string): string | null {
    return (this.#settings.get(ofStudy(study)) as string | undefined) ?? null;
  }

  /** The queue that a study leaves is remembered until what waits there has been collected. */
  move(study: string, address: string | null): void {
    const former = this.addressOf(study);
    if (former !== null && former !== address) this.#settings.set(leftByStudy(study), former);
    this.assign(study, address);
  }

  /** Takes what workers have finished on the queue that a study has left, if it can be reached, and clears that. */
  async collectLeftovers(study: string, errand: Omit<RunErrand, "mayLeave">): Promise<void> {
    const former = this.#settings.get(leftByStudy(study)) as string | undefined;
    if (former === undefined) return;
    const dispatch = await this.#open(former, study).catch(() => undefined);
    await dispatch?.spread({ ...errand, mayLeave: () => false }).catch(() => undefined);
    await dispatch?.close(errand.signal.aborted ? "paused" : "cancelled");
    if (!errand.signal.aborted) this.#settings.remove(leftByStudy(study));
  }

  assign(study: string, address: string | null): void {
    if (address === null) this.#settings.remove(ofStudy(study));
    else this.#settings.set(ofStudy(study), address);
  }

  async dispatchFor(study: string): Promise<Dispatch | undefined> {
    const address = this.addressOf(study);
    return address === null ? undefined : this.#open(address, study);
  }

  async #open(address: string, study: string): Promise<Dispatch> {
    return (await withQueues()).Dispatch.open(await this.targetOf(address), study);
  }

  /** Has workers drop a study, and takes it out of Redis. If the queue is down, it expires there. */
  async withdraw(study: string): Promise<void> {
    const dispatch = await this.dispatchFor(study).catch(() => undefined);
    await dispatch?.close("cancelled");
    this.assign(study, null);
  }
}
