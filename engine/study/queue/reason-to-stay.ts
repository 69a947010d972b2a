import { isServerReference } from "../../minds/remote/address.ts";
import { modelOf } from "../design/arms.ts";
import { embedderOf } from "../design/declarations.ts";
import type { Study } from "../design/schema.ts";

/** Why a cluster's workers can do nothing for an arm's runs, if that is so. */
export function reasonToStay(study: Study, bridge: { isOn: boolean }): string | undefined {
  const model = modelOf(study);
  if (model !== null)
    return isServerReference(model)
      ? "Runs with a model server stay on this computer, which asks the server."
      : undefined;
  const stay = "Runs under rules stay on this computer";
  if (bridge.isOn) return `${stay} while the MQTT bridge is on.`;
  if (study.pauseAtHour > 0) return `${stay} where they pause for you to step in.`;
  return embedderOf(study) === undefined ? undefined : `${stay} where they need its embedding model.`;
}
