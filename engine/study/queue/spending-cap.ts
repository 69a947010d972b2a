import { PopulaceError } from "../../errors.ts";
import type { Account, Usage } from "../../minds/language-model.ts";
import { isServerReference } from "../../minds/remote/address.ts";
import type { ModelServers } from "../../minds/remote/servers.ts";
import { added, NO_USAGE, tokensOf } from "../../minds/remote/usage.ts";
import type { Spent } from "../../store/workspace.ts";
import { money, plural } from "../../wording.ts";
import { modelsOf } from "../design/arms.ts";
import type { Study } from "../design/schema.ts";

export const usedUp = (amount: string) =>
  new PopulaceError("budget-spent", `The budget of ${amount} is used up. Raise it to go on.`);

/** Holds back the most that each request under way may take, so that together they stay within the budget. */
export class SpendingCap implements Account {
  readonly #limits: Study["budget"];
  readonly #spent: Pick<Spent, "onServers">;
  #reserved = NO_USAGE;
  #underWay = 0;
  #released = Promise.withResolvers<void>();

  /** It adds to `spent`. */
  constructor(limits: Study["budget"], spent: Pick<Spent, "onServers">) {
    this.#limits = limits;
    this.#spent = spent;
  }

  /** Near the limit it waits for the requests under way, which mostly take less than was held back for them. */
  async reserve(most: Usage): Promise<Disposable> {
    while (this.#underWay > 0 && this.#limitPassedBy(most)) await this.#released.promise;
    const limit = this.#limitPassedBy(most);
    if (limit !== undefined) throw usedUp(limit);
    this.#underWay += 1;
    this.#reserved = added(this.#reserved, most);
    const release = () => {
      this.#underWay -= 1;
      this.#reserved = added(this.#reserved, most, -1);
      this.#released.resolve();
      this.#released = Promise.withResolvers();
    };
    return { [Symbol.dispose]: release };
  }

  #limitPassedBy(most: Usage): string | undefined {
    const { tokens, dollars } = this.#limits;
    const total = added(added(this.#spent.onServers ?? NO_USAGE, this.#reserved), most);
    if (tokens > 0 && tokensOf(total) > tokens) return plural(tokens, "token");
    return dollars > 0 && total.dollars > dollars ? money(dollars) : undefined;
  }

  charge(usage: Usage): void {
    this.#spent.onServers = added(this.#spent.onServers ?? NO_USAGE, usage);
  }
}

/** Where a study's budget or way of reading will not work on its servers as it says. */
export function serverWarnings(servers: ModelServers, study: Study): string[] {
  return modelsOf(study)
    .filter(isServerReference)
    .flatMap((reference) => {
      const server = servers.find(reference);
      const name = servers.nameOf(reference);
      if (server === undefined) return `${name} is on a model server that this workspace does not have.`;
      const isPriced = server.inputPrice + server.outputPrice > 0;
      const { tokens, dollars, modelCalls } = study.budget;
      const lacksProbabilities = server.abilities.topLogprobs === 0 && study.mind.reading === "probabilities";
      return [
        dollars > 0 && !isPriced && `${name} has no prices, so the budget in dollars does not limit it.`,
        isPriced &&
          tokens + dollars + modelCalls === 0 &&
          `${name} costs money, and the budget sets no limit.`,
        lacksProbabilities &&
          `${name} gives no log-probabilities, so each choice is sampled, which is noisier.`,
      ].filter((warning) => warning !== false);
    });
}
