import { isRefused } from "@/components/api/request";
import { UnknownResult } from "@/components/api/send";
import { useSend, type Sending } from "@/components/api/use-send";
import { useHold } from "@/components/ui/use-hold";

/**
 * A change to how one signs in. The sign-in library keeps no answers to ask for, so `unknown` says
 * what to do about a lost one. It may also have ended the session, whose successor is in the reply.
 */
export function useOwnChange<Input, Answer>({
  send,
  unknown,
  ...sending
}: Sending<Input, Answer> & { unknown?: string }) {
  const change = useSend({
    ...sending,
    topic: "settings",
    holds: true,
    send: (input: Input) =>
      send(input).catch((error: unknown) => {
        throw isRefused(error) ? error : new UnknownResult(unknown);
      }),
  });
  useHold(change.error instanceof UnknownResult);
  return change;
}
