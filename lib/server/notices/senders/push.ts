import { labelOf, NOTICE_QUEUES, pathOf, type PushTarget } from "../../../contract/people/notices";
import { sharedSecret } from "../../access/secrets.store";
import type { Db } from "../../db/store";
import type { Context } from "../../runtime/context";
import { whyNotAPushService } from "../push-services";
import { named, type Failure, type Message } from "./message";
import { post } from "./post";

/** How long the service keeps a push for a device that is offline. */
const KEPT_SECONDS = 12 * 3600;
/** With more, a push could pass the 4,096 bytes that every service takes. */
const LISTED = 3;

/**
 * The store's VAPID keys. Browsers subscribe with the public key, and push services then accept
 * only what the private key has signed.
 */
export async function pushKeys(db: Db) {
  const { generateVAPIDKeys } = await import("web-push");
  const keys = await sharedSecret(db, "push", JSON.stringify(generateVAPIDKeys()));
  return JSON.parse(keys) as ReturnType<typeof generateVAPIDKeys>;
}

/** What `public/service-worker.js` shows, and where a tap leads. */
function notificationOf({ id, name, summary, notices }: Message) {
  const [first] = notices;
  if (!first) return { title: summary, body: "", path: "/settings?tab=account", tag: id };
  const { actionId } = first;
  if (notices.every((notice) => notice.actionId === actionId)) {
    const title = named(name, labelOf(first));
    return { title, body: first.title, path: pathOf(first), tag: actionId || id };
  }
  const body = notices
    .slice(0, LISTED)
    .map(({ title }) => title)
    .join("\n");
  const queue = NOTICE_QUEUES[first.kind];
  const path = notices.every(({ kind }) => NOTICE_QUEUES[kind] === queue) ? queue : "/";
  return { title: summary, body, path, tag: id };
}

/** Web Push: encrypted for the browser alone, and signed with the store's key. */
export async function sendPush(
  { store, stopping }: Context,
  target: PushTarget,
  message: Message,
): Promise<Failure | null> {
  const stranger = whyNotAPushService(target.endpoint);
  if (stranger) return { cause: stranger, final: true };
  const { generateRequestDetails } = await import("web-push");
  const subject = message.publicUrl.replace(/^http:/, "https:");
  const { headers, body } = generateRequestDetails(
    target,
    JSON.stringify(notificationOf(message)),
    {
      vapidDetails: { subject, ...(await pushKeys(store.db)) },
      TTL: KEPT_SECONDS,
      urgency: "high",
    },
  );
  const failure = await post(target.endpoint, new Uint8Array(body), stopping.signal, headers);
  const unsubscribed = failure?.status === 404 || failure?.status === 410;
  return unsubscribed
    ? {
        cause: "The browser has ended its subscription, so push is now off there",
        final: true,
        unsubscribed,
      }
    : failure;
}
