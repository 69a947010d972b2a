/** The system's secure storage, which only the desktop app can reach. */
export interface Vault {
  /** False where the system has no keyring, and could only obscure a secret. */
  isSecure(): Promise<boolean>;
  read(name: string): Promise<string | undefined>;
  /** `null` forgets it. */
  write(name: string, secret: string | null): Promise<void>;
}

/**
 * Keys and passwords. Without secure storage they last until the program ends, and are never written down.
 * Name one after the address that it is for, so that it cannot be sent to another.
 */
export class Secrets {
  readonly #vault: Vault | undefined;
  readonly #inMemory = new Map<string, string>();

  constructor(vault?: Vault) {
    this.#vault = vault;
  }

  async areKept(): Promise<boolean> {
    return (await this.#vault?.isSecure()) ?? false;
  }

  async get(name: string): Promise<string | undefined> {
    return this.#inMemory.get(name) ?? this.#vault?.read(name);
  }

  /** `null` forgets it. */
  async set(name: string, secret: string | null): Promise<void> {
    if (secret === null) this.#inMemory.delete(name);
    else this.#inMemory.set(name, secret);
    await this.#vault?.write(name, (await this.areKept()) ? secret : null);
  }
}
