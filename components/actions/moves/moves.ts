import { api } from "@/components/api/api";
import { textOf } from "@/components/ui/forms/form-text";
import { AnswerLost } from "@/components/api/send";
import { useSend, type Sending } from "@/components/api/use-send";
import type { ActionAnswer, ActionView } from "@/lib/contract/actions/action";
import type { Move } from "@/lib/contract/console/console";
import { digestOf } from "@/lib/contract/actions/digest";
import type { Resolution, ReviewRequest } from "@/lib/contract/actions/requests";

/** The moves that need no more than a comment and a choice, and so can be made on many actions at once. */
export type PlainMove = Exclude<Move, "amend">;

export interface Answers {
  comment?: string;
  reason?: Resolution["reason"];
  retry?: boolean;
  allowance?: boolean;
  explainedBy?: string;
}

interface MoveTerms {
  verb: string;
  done: string;
  consequence: string;
  comment?: { required: boolean; hint: string };
  danger?: boolean;
  send: (action: ActionView, answers: Answers) => Promise<ActionAnswer>;
}

/** The digest is of the envelope that the page drew, never the one that the server says it has. */
const review =
  (decision: ReviewRequest["decision"]): MoveTerms["send"] =>
  ({ id, envelope }, { comment, allowance }) =>
    api.post("/api/v1/actions/:id/reviews", {
      params: { id },
      body: { digest: digestOf(envelope), decision, comment, allowance },
    });

const TERMS: Record<PlainMove, MoveTerms> = {
  approve: {
    verb: "Approve",
    done: "Approved",
    consequence: "An approval covers exactly the arguments shown, for a short time.",
    comment: { required: false, hint: "Kept in the history." },
    send: review("approve"),
  },
  reject: {
    verb: "Reject",
    done: "Rejected",
    consequence: "One rejection blocks an action for good.",
    comment: {
      required: false,
      hint: "The agent is told to do what this says instead. With none, it is told to drop the matter.",
    },
    danger: true,
    send: review("reject"),
  },
  allow: {
    verb: "Allow calls like",
    done: "Allowed",
    consequence: "This call was left to its agent's own prompt, and stays as it is.",
    send: review("allow"),
  },
  withdraw: {
    verb: "Withdraw approval of",
    done: "Withdrawn",
    consequence: "Your approval stops counting. You can give it again.",
    send: ({ id }) => api.delete("/api/v1/actions/:id/reviews", { params: { id } }),
  },
  cancel: {
    verb: "Cancel",
    done: "Cancelled",
    consequence:
      "Cancelling stops future attempts and undoes nothing. A live attempt is still followed to its evidence, and an effect that is pending can be called off only at the destination.",
    comment: { required: false, hint: "Kept in the history, and shown to the agent." },
    danger: true,
    send: ({ id, envelope }, { comment }) =>
      api.post("/api/v1/actions/:id/cancel", {
        params: { id },
        body: { digest: digestOf(envelope), comment },
      }),
  },
  recheck: {
    verb: "Recheck",
    done: "Recheck requested",
    consequence: "The destination is read again. A recheck never runs the tool.",
    send: ({ id }) => api.post("/api/v1/actions/:id/checks", { params: { id } }),
  },
  resolve: {
    verb: "Resolve",
    done: "Resolved",
    consequence: "A resolution rests on your word, so it is never shown as verified.",
    comment: {
      required: true,
      hint: "Say where you looked and what you saw. The agent can read it.",
    },
    send: async (action, { reason, comment = "", retry, explainedBy }) => {
      if (!reason) throw new Error("Say what you found.");
      const { id, attempts, effect } = action;
      const saw = { reason: action.reason, effect, records: action.unexplained?.records };
      return api.post("/api/v1/actions/:id/resolution", {
        params: { id },
        body: { attempts, saw, reason, comment, retry, explainedBy },
      });
    },
  },
  undo: {
    verb: "Undo",
    done: "Undo proposed",
    consequence:
      "An undo is a new action. It goes through all four controls, and the agent's worker runs it.",
    comment: { required: true, hint: "Say why it must be undone." },
    danger: true,
    send: ({ id }, { comment = "" }) =>
      api.post("/api/v1/actions/:id/undo", { params: { id }, body: { comment } }),
  },
};

/** A move that went through and lost its answer is answered with the action as it now is. */
const readingAgain =
  (send: MoveTerms["send"]): MoveTerms["send"] =>
  (action, answers) =>
    send(action, answers).catch((error: Error) => {
      if (!(error instanceof AnswerLost)) throw error;
      const params = { id: action.id };
      return api.get("/api/v1/actions/:id", { params }).catch(() => Promise.reject(error));
    });

export const MOVES = Object.fromEntries(
  Object.entries(TERMS).map(([move, terms]) => [
    move,
    { ...terms, send: readingAgain(terms.send) },
  ]),
) as typeof TERMS;

export function answersOf(form: FormData): Answers {
  const text = (name: string) => textOf(form, name).trim() || undefined;
  return {
    comment: text("comment"),
    reason: text("reason") as Answers["reason"],
    retry: form.has("retry") || undefined,
    allowance: form.has("allowance") || undefined,
  };
}

/** Sends a change to an action. `what` names it for someone who has left before its answer. */
export const useActionChange = <Input, Answer>(
  send: (input: Input) => Promise<Answer>,
  what: Sending<Input, Answer>["what"] = "Your change to the action",
) => useSend({ what, send, topic: "actions" });
