import { z } from "zod";
import { noticeOf } from "../bridge/notice.ts";
import { parseSettings } from "../bridge/settings.ts";
import { topicsUnder } from "../bridge/topics.ts";
import { handler } from "./handler.ts";

const settings = z.looseObject({});
const password = z.string().min(1).max(4096);

export const bridgeHandlers = {
  bridgeSettings: handler({}, ({ engine }) => engine.bridge.saved()),

  /** What settings would mean, before they are saved. A password belongs to one address. */
  bridgePreview: handler({ settings }, async ({ engine: { bridge } }, input) => {
    const given = parseSettings(input.settings);
    return {
      notice: noticeOf({ ...given, isOn: true })!,
      root: topicsUnder(given.prefix).root,
      hasPassword: given.user !== "" && (await bridge.passwordFor(given)) !== undefined,
    };
  }),

  /** A password that is left out stays as it is, and `null` forgets it. */
  saveBridge: handler({ settings, password: password.nullish() }, ({ engine }, input) =>
    engine.bridge.save(parseSettings(input.settings), input.password),
  ),

  testBridge: handler({ settings, password: password.optional() }, ({ engine }, input) =>
    engine.bridge.test(parseSettings(input.settings), input.password),
  ),

  bridgeStatus: handler({}, ({ engine: { bridge } }) => ({ ...bridge.status(), recent: bridge.log.recent })),

  bridgeNotice: handler({}, ({ engine }) => engine.bridge.notice),
};
