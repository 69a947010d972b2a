import { toFailure } from "../errors.ts";
import { shortName } from "../minds/remote/address.ts";
import { hasChanged } from "../minds/remote/connection-test.ts";
import { abilitiesInWords, hostsOf } from "../minds/remote/in-words.ts";
import { ModelNotChosen } from "../minds/remote/probe.ts";
import { apiKey, DEFAULTS, MOST, serverSettings } from "../minds/remote/settings.ts";
import { modelsOf } from "../study/design/arms.ts";
import { handler, pathOrAddress } from "./handler.ts";

const reference = pathOrAddress;
const order = { settings: serverSettings, key: apiKey.optional(), replaces: reference.optional() };

export const serverHandlers = {
  /** Sends nothing to any of them, and returns no key. */
  servers: handler({}, async ({ engine: { servers, workspace } }) => ({
    defaults: DEFAULTS,
    limits: MOST,
    servers: await Promise.all(
      servers.list().map(async (server) => ({
        reference: server.reference,
        name: shortName(server.model),
        hosts: hostsOf(server),
        settings: serverSettings.strip().parse(server),
        abilities: server.abilities,
        reading: abilitiesInWords(server.abilities),
        hasSavedKey: await servers.hasSavedKey(server),
        hasKeyInVariable: Boolean(process.env[server.keyVariable]),
        usage: workspace.servers.usageOf(server.reference),
      })),
    ),
  })),

  /** One result for each address. `choices` are the server's models, where none of them was named. */
  testServer: handler(order, async ({ engine }, input) => {
    const { findings } = await engine.servers.test(input);
    const saved = input.replaces === undefined ? undefined : engine.servers.find(input.replaces);
    return findings.map((finding) => {
      const { host } = finding;
      if ("error" in finding) {
        const { error } = finding;
        const choices = error instanceof ModelNotChosen ? error.names : [];
        return { host, failure: toFailure(error), choices, found: null };
      }
      const { model, abilities } = finding.profile;
      const isChanged = saved !== undefined && hasChanged(saved, finding.profile);
      return {
        host,
        failure: null,
        choices: [],
        found: { model, reading: abilitiesInWords(abilities), isChanged },
      };
    });
  }),

  /** Tests it first, and returns the reference by which studies name its model. */
  saveServer: handler(order, async ({ engine: { servers, workspace } }, input) => {
    const saved = await servers.save(input, (needed) =>
      workspace
        .studies()
        .some(
          ({ state, document }) =>
            ["active", "paused"].includes(state) && modelsOf(document).includes(needed),
        ),
    );
    if (input.replaces !== undefined && workspace.models.preferred() === input.replaces)
      workspace.models.prefer(saved.reference);
    return saved.reference;
  }),

  forgetServerKey: handler({ reference }, ({ engine }, input) => engine.servers.forgetKey(input.reference)),
};
