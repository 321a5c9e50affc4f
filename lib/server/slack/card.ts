// The message that shows one call awaiting approval, and what became of it.
import { visibleJson } from "../../contract/values/hidden-characters";
import { isWaiting, STATES } from "../../contract/actions/states";
import type { Show } from "../../contract/actions/views";
import { briefOfViews } from "../../contract/actions/worst";
import type { Action } from "../../gate/action";
import { reviewerGroups, stillNeeded } from "../../gate/controls/authority";
import { masked } from "../../gate/masking/mask";
import { previewOf } from "../../gate/evidence/rows";
import { anyOf } from "../../gate/wording";
import { withoutKnownSecrets } from "../../policy/sensitive/known-secrets";
import type { Policy } from "../../policy/policy";
import { named, oneLine } from "../notices/senders/message";
import { escaped, link, plain, slackMessage, type SlackMessage } from "../notices/senders/slack";

/** The most that Slack takes in one section. */
const SECTION_LENGTH = 3000;

/** As JSON, so that no value can start a line of its own or hide a character. */
function envelopeTexts({ envelope: { args, ...rest } }: Action): string[] {
  const fields = Object.entries(rest).filter(([, value]) => value !== null);
  return [
    `args: ${visibleJson(args)}`,
    fields.map(([name, value]) => `${name}: ${visibleJson(value)}`).join("\n"),
  ];
}

const MOST_PARTS = 4;
/**
 * With more characters of arguments than this, the summary is repeated above the buttons, since the
 * card's top is off a phone's screen.
 */
const ONE_SCREEN = 400;

/** The worst parts of the arguments, each on a line of its own, and how much there is in all. */
function briefOf({ envelope: { args } }: Action, show: Show | null): string[] {
  if (!show) return [];
  const { parts, sizes } = briefOfViews(show, args);
  const lines = parts
    .slice(0, MOST_PARTS)
    .map(({ label, text, why }) => `${label}: ${visibleJson(text)} ${why ? oneLine(why) : ""}`)
    .map((line) => line.trim());
  const all = `In all: ${sizes.join("; ")}.`;
  const fits = (count: number) =>
    escaped([...lines.slice(0, count), all].join("\n")).length <= SECTION_LENGTH;
  const fitting = lines.filter((_, index) => fits(index + 1));
  return fitting.length > 0 ? [...fitting, all] : [];
}

/** Why the action cannot be shown whole, and so cannot be decided, in Slack. Null if it can. */
export function whyNotInSlack(action: Action, policy: Policy): string | null {
  if (!policy.tool(action.envelope.tool, action.case)?.approval.chat)
    return "Policy does not let this be decided in Slack.";
  if (previewOf(action))
    return "Its approval is bound to rows that are shown only in Countersign, so it must be decided there.";
  const texts = envelopeTexts(action);
  if (texts.some((text) => escaped(text).length > SECTION_LENGTH))
    return "The call is too long to show here, so it must be decided in Countersign.";
  // The text's escapes, such as \n, would join a secret to the letter before it.
  const words = texts.join("\n").replace(/\\(u[0-9a-f]{4}|.)/gi, " ");
  if (masked(action).digest !== action.digest || withoutKnownSecrets(words) !== words)
    return "Part of the call is sensitive, so it must be decided in Countersign.";
  return null;
}

function standing(action: Action): string {
  const { state, ruled } = action;
  const { rejection, approvals } = action.review;
  const approvers = approvals.map(({ by }) => by).join(", ");
  if (rejection) return `Rejected by ${rejection.by}.`;
  if (state === "awaiting_approval") {
    if (ruled.approval.requester)
      return `Awaiting ${stillNeeded(action)}.${approvers && ` Approved by ${approvers}.`}`;
    const groups = reviewerGroups(action);
    const from = groups.length > 0 ? ` from ${anyOf(groups)}` : "";
    const given =
      approvers && ` Approved by ${approvers}: ${approvals.length} of ${ruled.approval.quorum}.`;
    return `Awaiting approval${from}.${given}`;
  }
  const goesOn =
    action.review.approvedAt !== null && (state === "ready" || action.attempts.length > 0);
  return goesOn
    ? `Approved by ${approvers}.`
    : `No longer awaiting approval: ${STATES[state].label}.`;
}

const button = (decision: "approve" | "reject", { id, digest }: Action) => ({
  type: "button" as const,
  action_id: decision,
  value: `${id} ${digest}`,
  style: decision === "approve" ? ("primary" as const) : ("danger" as const),
  text: { type: "plain_text" as const, text: decision === "approve" ? "Approve" : "Reject" },
});

export interface Card {
  message: SlackMessage;
  /** Whether this is its final form, so that it needs no more updates. */
  last: boolean;
}

const OPEN = "Open in Countersign";

/** What takes the place of a card whose call may no longer be shown. */
export const closedCard = (text: string, url: string): Card => ({
  message: slackMessage(text, [plain(text), link(url, OPEN)]),
  last: true,
});

/** `show` is null unless the action awaits approval. */
export function cardOf(
  action: Action,
  show: Show | null,
  policy: Policy,
  url: string,
  gate: string | null,
): Card {
  const shown = masked(action);
  const title = oneLine(withoutKnownSecrets(shown.title));
  const whyNot = whyNotInSlack(action, policy);
  const awaiting = action.state === "awaiting_approval";
  const notes = [
    standing(action),
    awaiting && oneLine(withoutKnownSecrets(shown.detail)),
    awaiting && whyNot,
    awaiting && !whyNot && action.target && "What it would change is shown only in Countersign.",
  ].filter((note) => typeof note === "string");
  const texts = whyNot ? [] : envelopeTexts(action);
  const brief = whyNot ? [] : briefOf(action, show);
  const isLong = (texts[0]?.length ?? 0) > ONE_SCREEN;
  const whole = (text: string) => ({ ...plain(text), expand: true });
  const blocks = [
    plain(named(gate, title)),
    // Expanded, or Slack would hide part of a long call while still showing Approve.
    ...[brief.join("\n"), ...texts, isLong ? brief.join("\n") : ""].filter(Boolean).map(whole),
    plain(notes.map((note) => note.slice(0, 500).toWellFormed()).join("\n")),
    ...(awaiting && !whyNot
      ? [
          {
            type: "actions" as const,
            elements: [button("approve", action), button("reject", action)],
          },
        ]
      : []),
    link(url, OPEN),
  ];
  return {
    message: slackMessage(
      named(gate, `${awaiting ? "Approval needed" : "Decided"}: ${title}`),
      blocks,
    ),
    last: !isWaiting(action.state),
  };
}
