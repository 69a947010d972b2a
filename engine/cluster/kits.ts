import { hash } from "node:crypto";
import { Readable } from "node:stream";
import type { Catalogue } from "../inputs/catalogue.ts";
import type { Input } from "../inputs/input.ts";
import { RunFile } from "../store/run-file.ts";
import type { Workspace } from "../store/workspace.ts";
import { inputsOf } from "../study/design/declarations.ts";
import type { Study } from "../study/design/schema.ts";
import type { Board } from "./board.ts";
import type { Kit } from "./protocol.ts";

function parentOf({ branch }: Study, workspace: Workspace): Uint8Array | undefined {
  if (branch === undefined) return undefined;
  using file = new RunFile(workspace.runPath(branch.run), { mustExist: true });
  return file.bytes();
}

/** Puts on the board whatever it lacks of an arm's kit, and returns the kit's hash. */
export async function sendKit(board: Board, study: Study, catalogue: Catalogue, workspace: Workspace) {
  const send = async (content: Uint8Array) => {
    const name = hash("sha256", content);
    const key = board.key("input", name);
    if (!(await board.parcels.has(key))) await board.parcels.put(key, Readable.from([content]));
    return name;
  };
  const named = async <Description>({ description, content }: Input<Description>) => ({
    description,
    content: await send(content),
  });
  const { population, city, network, mayMatchIds } = inputsOf(study, catalogue);
  const parent = parentOf(study, workspace);
  const kit: Kit = {
    study,
    inputs: {
      population: await named(population),
      city: city && (await named(city)),
      network: network && (await named(network)),
      mayMatchIds,
    },
    parent: parent && (await send(parent)),
  };
  return send(Buffer.from(JSON.stringify(kit)));
}
