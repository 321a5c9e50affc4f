// Answering at the terminal: the question goes with the grant, so no approval is ever stored.
import { HIDDEN } from "../../contract/values/hidden-characters";
import { peopleNeeded } from "../../policy/tools/approval";
import type { Action } from "../action";
import type { Step } from "../step";
import { mayBeForgotten, personNeeded } from "./authority";

/** Whether the person whom the action waits for may be the one at its agent's prompt. */
export function isForTerminal({ action, canAsk }: Step): boolean {
  const { approval } = action.ruled;
  if (!canAsk || !approval.terminal || peopleNeeded(approval) > 1) return false;
  // Only a key for the requester proves that they are the person at the prompt.
  return !(approval.requester && !action.personId) && !mayBeForgotten(action);
}

/** The question for that prompt. An agent's text must not drive the terminal, or add a line. */
export function promptOf(action: Action, url: string): string {
  const oneLine = (text: string) => text.replaceAll("\n", " ").replace(HIDDEN, "\uFFFD");
  return [
    `Countersign: ${action.title}`,
    personNeeded(action),
    action.ruled.approval.allowance ? `To allow later calls like it: ${url}` : url,
  ]
    .flatMap((line) => (line ? oneLine(line) : []))
    .join("\n");
}
