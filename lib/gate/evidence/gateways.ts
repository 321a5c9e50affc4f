// What follows from an attempt's having been run by a gateway or the stdio proxy.
import { fetchedBy } from "../../policy/tools/sources";
import { latestAttempt, type Action } from "../action";

/** The gateway that is to read the latest attempt's evidence. */
export function readingGateway(action: Action): string | null {
  const attempt = latestAttempt(action);
  return (fetchedBy(attempt?.source) === "gateway" && attempt?.gateway) || null;
}

/** The one source that whoever runs the tool can read for themselves. */
export const runnersSource = ({ readsMcp }: Action, gateway: string | undefined) =>
  gateway || readsMcp ? "mcp" : "executor";

/** Whether the stdio proxy is to read the latest attempt's evidence, which is then the agent's word. */
export function isReadByProxy(action: Action): boolean {
  const attempt = latestAttempt(action);
  return action.readsMcp === true && attempt?.source === "mcp" && !attempt.gateway;
}

/** Whether its MCP client may have missed the answer. Such a client repeats the call, with no key to link the two. */
export function mayBeUnanswered(action: Action): boolean {
  const attempt = latestAttempt(action);
  if (attempt?.late && action.undoOf) return false;
  return (attempt?.gateway !== undefined || attempt?.presumed === true) && !attempt.answered;
}
