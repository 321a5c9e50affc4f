import type { NoticeDraft } from "../../contract/people/notices";
import { canReview, hasRole, maySee, type Person } from "../../contract/people/roles";
import type { Visibility } from "../policy/visibility.store";

/**
 * Whether a notice is for a channel with these groups. An empty list on either side matches all.
 */
export const concerns = (draft: NoticeDraft, groups: string[]): boolean =>
  groups.length === 0 || draft.groups.length === 0 || sharesGroup(draft, groups);

const visibleTo = ({ agent = "" }: Pick<NoticeDraft, "agent">, visibility: Visibility) =>
  visibility.get(agent);

/** A channel's groups are all that is known of who reads it, so each of them must see the action. */
export function mayBeShown(
  draft: Pick<NoticeDraft, "agent">,
  groups: string[],
  visibility: Visibility,
): boolean {
  const allowed = visibleTo(draft, visibility);
  return !allowed || (groups.length > 0 && groups.every((group) => allowed.includes(group)));
}

/**
 * The notices as a channel may see them. If only some of its groups see an action, its notice names
 * those groups and nothing of the action.
 */
export function asShownIn(
  groups: string[],
  drafts: NoticeDraft[],
  visibility: Visibility,
): NoticeDraft[] {
  return drafts.flatMap((draft) => {
    if (mayBeShown(draft, groups, visibility)) return draft;
    const allowed = groups.filter((group) => visibleTo(draft, visibility)?.includes(group));
    if (allowed.length === 0) return [];
    const { kind, actionId, at } = draft;
    return {
      kind,
      actionId,
      title: `${actionId ? "An action" : "A watch"} for ${allowed.join(", ")}`,
      groups: draft.groups,
      at,
      withheld: true,
    };
  });
}

export const seenBy = (person: Person | null, drafts: NoticeDraft[], visibility: Visibility) =>
  drafts.filter((draft) => person && sees(person, draft, visibility));

const sees = (person: Person, draft: NoticeDraft, visibility: Visibility) =>
  draft.requester?.id === person.id || maySee(person, visibleTo(draft, visibility));

const sharesGroup = (draft: NoticeDraft, groups: string[]) =>
  draft.groups.some((group) => groups.includes(group));

/** Each person's e-mail address, with the notices that they should get. */
export function byRecipient(
  drafts: NoticeDraft[],
  people: Person[],
  visibility: Visibility,
): Map<string, NoticeDraft[]> {
  const mail = new Map<string, NoticeDraft[]>();
  for (const draft of drafts) {
    const allowed = people.filter(
      (person) => !person.cannotSignIn && sees(person, draft, visibility),
    );
    for (const { email } of audienceOf(draft, allowed)) {
      const theirs = mail.get(email) ?? [];
      theirs.push(draft);
      mail.set(email, theirs);
    }
  }
  return mail;
}

function audienceOf(draft: NoticeDraft, people: Person[]): Person[] {
  const admins = people.filter(({ role }) => role === "admin");
  if (draft.kind === "no_reviewer" || draft.kind === "blocked_burst") return admins;
  const entitled = people.filter(
    ({ id, role, groups }) =>
      id === draft.requester?.id ||
      (!draft.requester?.alone &&
        hasRole(role, "reviewer") &&
        (draft.groups.length === 0 || sharesGroup(draft, groups))),
  );
  // Admins already hear of an approval that nobody can give, through `no_reviewer`. There is no
  // such notice for an unverified action, so they get the notice itself.
  const isDoubt = draft.kind === "unverified" || draft.kind === "effect_failed";
  const needsAdmins =
    draft.kind === "budget_spent" ||
    draft.kind === "watch_behind" ||
    (isDoubt && !entitled.some(canReview));
  return needsAdmins ? [...new Set([...entitled, ...admins])] : entitled;
}
