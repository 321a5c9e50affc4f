import { labelOf, NOTICE_LABELS, pathOf, type NoticeDraft } from "../../../contract/people/notices";
import { plural } from "../../../contract/values/plural";
import { plainTitle } from "../../../contract/actions/title";

const COUNTED: Record<string, string> = {
  blocked_burst: "agent",
  budget_spent: "budget",
  watch_behind: "list",
};
const TITLE_LENGTH = 200;
/** A message for people lists this many notices, and counts the rest. */
const LISTED = 20;

/** What one delivery says. It is a test if it has no notices. */
export interface Message {
  id: string;
  /** It begins with the name of the gate, if that has one. */
  summary: string;
  name: string | null;
  notices: (NoticeDraft & { url: string })[];
  publicUrl: string;
}

/** Why a try failed, in words that hold none of the channel's secrets. */
export interface Failure {
  cause: string;
  /** Trying again cannot help. */
  final?: boolean;
  status?: number;
  /** The browser has ended its push subscription. */
  unsubscribed?: boolean;
  /** The pause that the receiver asked for. */
  pauseMs?: number;
}

export const named = (gate: string | null, text: string) => (gate ? `[${gate}] ${text}` : text);

export const composeMessage = (
  id: string,
  drafts: NoticeDraft[],
  { publicUrl, name }: Pick<Message, "publicUrl" | "name">,
): Message => ({
  id,
  summary: named(name, summarise(drafts)),
  name,
  notices: drafts.map((draft) => ({
    ...draft,
    title: oneLine(draft.title),
    url: publicUrl + pathOf(draft),
  })),
  publicUrl,
});

export const noticeSummary = (
  draft: Pick<NoticeDraft, "kind" | "agent" | "budget" | "title">,
): string => `${labelOf(draft)}: ${oneLine(draft.title)}`;

/** The summary of one notice, with another title. */
export const retitled = (summary: string, title: string): string =>
  summary.replace(/: .*/s, () => `: ${oneLine(title)}`);

export function summarise(drafts: NoticeDraft[]): string {
  const [first, second] = drafts;
  if (!first) return "A test notice from Countersign";
  if (!second) return noticeSummary(first);
  return Object.entries(NOTICE_LABELS)
    .flatMap(([kind, label]) => {
      const { length } = drafts.filter((draft) => draft.kind === kind);
      return length > 0 ? `${label}: ${plural(length, COUNTED[kind] ?? "action")}` : [];
    })
    .join("; ");
}

/** The notices to list, and the words for the link to the console that follows them. */
export function forPeople({ notices }: Message) {
  const rest = notices.length - LISTED;
  return {
    listed: notices.slice(0, LISTED),
    closing: rest > 0 ? `See ${rest} more in Countersign` : "Open Countersign",
  };
}

/**
 * A title holds an agent's text, so this removes line breaks and characters that reverse the text's
 * direction.
 */
export function oneLine(title: string): string {
  const line = plainTitle(title)
    .replace(/[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]+/gu, " ")
    .trim();
  if (line.length <= TITLE_LENGTH) return line || "Untitled";
  return `${line.slice(0, TITLE_LENGTH).toWellFormed()}…`;
}
