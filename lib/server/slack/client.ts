// Slack's own libraries, which only this file imports. It is loaded only where an app is configured.
import { setTimeout as sleep } from "node:timers/promises";
import { SocketModeClient } from "@slack/socket-mode";
import * as api from "@slack/web-api";
import { getGlobalDispatcher } from "undici";
import { proxySettings } from "../../contract/http/proxy-settings";
import type { Failure } from "../notices/senders/message";
import type { SlackMessage } from "../notices/senders/slack";
import type { SlackConfiguration } from "./configuration";

const TIMEOUT_MS = 10_000;
/** The errors that are worth a retry. Any other is about the request or the app's rights. */
const TRANSIENT = /^(internal_error|fatal_error|service_unavailable|request_timeout|ratelimited)$/;

const quiet = () => undefined;

/** The libraries log whole payloads. What fails reaches the log through its caller. */
const logger: api.Logger = {
  ...{ debug: quiet, info: quiet, warn: quiet, error: quiet, setLevel: quiet, setName: quiet },
  getLevel: () => api.LogLevel.ERROR,
};

function failureOf(error: unknown): Failure {
  if (error instanceof api.WebAPIRateLimitedError)
    return { cause: "Slack asked for a pause", pauseMs: error.retryAfter * 1000 };
  if (error instanceof api.WebAPIHTTPError) return { cause: `Slack answered ${error.statusCode}` };
  if (!(error instanceof api.WebAPIPlatformError)) return { cause: "Cannot reach Slack" };
  // The library puts a body that is not JSON, such as a proxy's page, in the name's place.
  const name = /^\w{1,60}$/.exec(error.data.error)?.[0];
  if (!name) return { cause: "The answer was not Slack's" };
  return { cause: `Slack answered ${name}`, final: !TRANSIENT.test(name) };
}

/** Where a message is. */
interface Posted {
  channel: string;
  ts: string;
}

interface Listener {
  connected(): void;
  /** `ack` must be called within three seconds. A command's answer may go with it. */
  hear(envelope: Envelope): void;
}

export interface Envelope {
  type: string;
  body: unknown;
  ack: (answer?: object) => Promise<void>;
}

export type SlackClient = ReturnType<typeof createClient>;

export function createClient({ botToken, appToken, apiUrl }: SlackConfiguration) {
  // By default they wait for ever and try for half an hour. Deliveries have retries of their own.
  const options = () => ({
    slackApiUrl: apiUrl,
    timeout: TIMEOUT_MS,
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
  });
  const { chat } = new api.WebClient(botToken, { ...options(), logger });
  const done = (call: Promise<unknown>) => call.then(() => null, failureOf);

  return {
    post: (channel: string, message: SlackMessage): Promise<Posted | Failure> =>
      chat.postMessage({ channel, ...message }).then(({ ts = "" }) => ({ channel, ts }), failureOf),

    // Unlike a new message's, an update's text is parsed for links unless it says otherwise.
    update: ({ channel, ts }: Posted, { text, blocks }: SlackMessage) =>
      done(chat.update({ channel, ts, text, blocks, parse: "none" })),

    /** Only that user sees it. */
    tell: (channel: string, user: string, { text, blocks }: SlackMessage) =>
      done(chat.postEphemeral({ channel, user, text, blocks })),

    /** Holds one connection until it ends. Returns why, if it was never made. */
    async listen(listener: Listener, signal: AbortSignal): Promise<Failure | null> {
      const socket = new SocketModeClient({
        appToken,
        logger,
        clientOptions: options(),
        dispatcher: proxySettings(process.env) ? getGlobalDispatcher() : undefined,
        // The library's own reconnection ends the process with an unhandled rejection when it
        // fails.
        autoReconnectEnabled: false,
      });
      socket.on("slack_event", (envelope: Envelope) => listener.hear(envelope));
      const over = new AbortController();
      const cut = AbortSignal.any([signal, over.signal]);
      socket.on("disconnected", () => over.abort());
      try {
        const late = sleep(2 * TIMEOUT_MS, "late", { signal: cut });
        if ((await Promise.race([socket.start(), late])) === "late")
          return { cause: "Slack did not open the connection" };
        listener.connected();
        if (!cut.aborted) await new Promise((resolve) => cut.addEventListener("abort", resolve));
        return null;
      } catch (error) {
        return failureOf(error);
      } finally {
        over.abort();
        void socket.disconnect();
      }
    },
  };
}
