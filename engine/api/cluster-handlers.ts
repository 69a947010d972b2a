import { z } from "zod";
import { PASSWORD_VARIABLE } from "../cluster/address.ts";
import { authority } from "../connections/authority.ts";
import { InputError } from "../errors.ts";
import type { Engine } from "./engine.ts";
import { handler, pathOrAddress } from "./handler.ts";

/** The address of the cluster on which a study is to run. `null` is this computer. */
export const queue = pathOrAddress.nullable().optional();

/** Gives the address without its password, once it is known to work. */
export async function reachQueue({ cluster }: Engine, url: string | null | undefined) {
  return url ? (await cluster.inspect(url)).address : null;
}

export const clusterHandlers = {
  /** Answers at once, without connecting. */
  cluster: handler({}, async ({ engine: { cluster } }) => ({
    address: cluster.saved?.address ?? null,
    certificate: cluster.saved?.certificate ?? "",
    hasPassword: await cluster.hasPassword(),
    passwordVariable: PASSWORD_VARIABLE,
  })),

  saveCluster: handler(
    {
      url: pathOrAddress,
      password: z.string().max(4096).optional(),
      certificate: authority,
    },
    ({ engine }, input) => engine.cluster.save(input),
  ),

  forgetCluster: handler({}, ({ engine }) => engine.cluster.forget()),

  /** Of the given queue, or else of the saved one. */
  workers: handler({ queue }, ({ engine: { cluster } }, input) => {
    const url = input.queue ?? cluster.saved?.address;
    if (url === undefined) throw new InputError("no-cluster", "No cluster is set up. Name its queue.");
    return cluster.inspect(url);
  }),
};
