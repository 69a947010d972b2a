import { plural } from "../wording.ts";
import { isEncrypted, type BridgeSettings, type StreamName } from "./settings.ts";

const list = new Intl.ListFormat("en-GB");

const CONTENTS: Record<StreamName, string> = {
  messages: "agents' messages",
  posts: "posts",
  events: "events",
  metrics: "metrics",
};

/** What leaves the machine under these settings, or nothing if the bridge is off. */
export function noticeOf(settings: BridgeSettings): string | null {
  const { isOn, address, streams, takesInput, pace } = settings;
  if (!isOn) return null;
  const contents = ["each run's status and outcomes", ...streams.map((name) => CONTENTS[name])];
  return [
    `The MQTT bridge sends this to ${address}, ${isEncrypted(settings) ? "encrypted" : "unencrypted"}: ${list.format(contents)}.`,
    streams.some((name) => name !== "metrics") &&
      "Personas are not sent, but agents' names, words and deeds can reveal them.",
    takesInput &&
      "Anyone who may publish there can message, interview and survey the agents of any run in this workspace, and so learn their personas.",
    pace > 0 && `Runs are slowed to ${plural(pace, "simulated second")} a second.`,
  ]
    .filter(Boolean)
    .join(" ");
}
