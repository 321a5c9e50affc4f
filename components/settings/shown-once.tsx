import { use, useEffect, useEffectEvent, useRef, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Code } from "@/components/ui/text/code";
import { Dialog } from "@/components/ui/dialog";
import { LeaveContext, type Details } from "@/components/api/use-send";
import { useHold } from "@/components/ui/use-hold";

export interface Secret {
  what: string;
  text: string;
  /** What to do with it. */
  advice: ReactNode;
}

/** Offers a secret from the top of the page. */
export const offer = (secret: Secret): Details => ({
  label: `Show the ${secret.what}`,
  once: `The ${secret.what}`,
  dialog: (close) => <ShownOnce secret={secret} onClose={close} />,
});

/** Only Done gives the secret up. After Escape or Back, it is offered from the top of the page. */
export function ShownOnce({ secret, onClose }: { secret: Secret; onClose: () => void }) {
  const { what, text, advice } = secret;
  const leave = use(LeaveContext);
  const state = useRef<"open" | "left" | "done">("open");
  const keep = useEffectEvent(() =>
    leave({ what, sentAt: Date.now(), answer: Promise.resolve(offer(secret)), holds: true }),
  );
  useHold();
  useEffect(() => {
    state.current = "open";
    return () => {
      if (state.current === "open") state.current = "left";
      // In development, React runs this once on a dialog that stays.
      queueMicrotask(() => state.current === "left" && keep());
    };
  }, []);
  function finish() {
    state.current = "done";
    onClose();
  }
  return (
    <Dialog title={`Copy the ${what} now`} onClose={onClose}>
      <div className="flex flex-col gap-3">
        <p className="text-muted">It will not be shown again. {advice}</p>
        <Code text={text} label={`the ${what}`} />
        <Button variant="primary" className="self-end" onClick={finish}>
          Done
        </Button>
      </div>
    </Dialog>
  );
}
