import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Code } from "@/components/ui/code";
import { Dialog } from "@/components/ui/dialog";

interface ShownOnceProps {
  what: string;
  secret: string;
  onClose: () => void;
  /** What to do with it. */
  children: ReactNode;
}

export function ShownOnce({ what, secret, onClose, children }: ShownOnceProps) {
  return (
    <Dialog title={`Copy the ${what} now`} onClose={onClose}>
      <div className="flex flex-col gap-3">
        <p className="text-muted">It will not be shown again. {children}</p>
        <Code text={secret} label={`the ${what}`} />
        <Button variant="primary" className="self-end" onClick={onClose}>
          Done
        </Button>
      </div>
    </Dialog>
  );
}
