import { CircleCheck, CircleHelp, CircleX } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";
import { Button } from "@/components/ui/button";
import { Opener } from "@/components/ui/opener";
import { SafeText } from "@/components/ui/text/safe-text";
import { AnswerLost, UnknownResult } from "@/components/api/send";
import { useOverdue, type LeftSend } from "@/components/api/use-send";
import { useHold } from "@/components/ui/use-hold";
import { Banner } from "./banner";

/** A change that succeeds sooner needs no word: the page shows it. */
const PROMPT_MS = 2000;

type Ending = { details: Awaited<LeftSend["answer"]> } | Error;

/** Follows a change whose dialog was left, to its answer. */
export function LeftSendBanner({ send, onDismiss }: { send: LeftSend; onDismiss: () => void }) {
  const [ending, setEnding] = useState<Ending | null>(null);
  const overdue = useOverdue(ending === null);
  useHold(
    ending === null ? send.holds === true : "details" in ending && Boolean(ending.details?.once),
  );
  const succeed = useEffectEvent((details: Awaited<LeftSend["answer"]>) =>
    details || Date.now() - send.sentAt > PROMPT_MS ? setEnding({ details }) : onDismiss(),
  );
  useEffect(() => void send.answer.then((details) => succeed(details), setEnding), [send]);

  const what = (
    <strong>
      <SafeText text={(ending && "details" in ending && ending.details?.once) || send.what} />
    </strong>
  );
  const dismiss = (
    <Button size="sm" onClick={onDismiss}>
      Dismiss
    </Button>
  );

  if (ending === null) {
    return (
      overdue && (
        <Banner tone="waiting" icon={CircleHelp}>
          {what} has no answer yet, so it is not known whether it went through. Asking the server…
        </Banner>
      )
    );
  }
  if (ending instanceof AnswerLost) {
    return (
      <Banner tone="accent" icon={CircleCheck} action={dismiss}>
        {what} went through, but its answer was lost.
      </Banner>
    );
  }
  if (ending instanceof Error) {
    const unknown = ending instanceof UnknownResult;
    return (
      <Banner
        tone={unknown ? "waiting" : "stopped"}
        icon={unknown ? CircleHelp : CircleX}
        action={dismiss}
      >
        {what}: <SafeText text={ending.message} />
      </Banner>
    );
  }
  const { details } = ending;
  const show = details && (
    <Opener size="sm" variant="primary" dialog={() => details.dialog(onDismiss)}>
      {details.label}
    </Opener>
  );
  return (
    <Banner tone="accent" icon={CircleCheck} action={show ?? dismiss}>
      {what}{" "}
      {details?.once
        ? "is kept only while this tab stays open."
        : details
          ? "has its answer."
          : "went through."}
    </Banner>
  );
}
