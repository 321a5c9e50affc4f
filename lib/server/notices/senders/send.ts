import type { Context } from "../../runtime/context";
import type { Channel, Receiver } from "../channels.store";
import { sendEmail } from "./email";
import type { Failure, Message } from "./message";
import { sendPush } from "./push";
import { sendSlack } from "./slack";
import { sendWebhook } from "./webhook";

/** Implemented in `slack`, because the app reads actions, which `notices` may not import. */
export interface SlackAppSender {
  send(channel: Channel, slackId: string, message: Message): Promise<Failure | null>;
}

export interface Sending extends Context {
  slack: SlackAppSender;
  /** `laterTitles` gives, by id, the titles of those of the actions that a publish has masked since they were proposed. */
  actions: { laterTitles(ids: string[]): Promise<Map<string, string>> };
}

/** Null once the receiver has taken the message. */
export function send(
  context: Sending,
  channel: Receiver,
  message: Message,
  recipient: string | null,
): Promise<Failure | null> {
  const {
    slack,
    stopping: { signal },
    clock,
  } = context;
  const { target } = channel;
  switch (target.kind) {
    case "webhook":
      return sendWebhook(target, message, signal, new Date(clock.now()));
    case "slack":
      return sendSlack(target, message, signal);
    case "slack_app":
      return slack.send({ ...channel, target }, target.channel, message);
    case "email":
      return sendEmail(target, message, recipient ?? "");
    case "push":
      return sendPush(context, target, message);
  }
}
