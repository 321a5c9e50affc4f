import { Eye } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "@/components/api/api";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/notice";
import { SafeText } from "@/components/ui/text/safe-text";
import { SendStatus } from "@/components/api/send-status";
import type { ActionView } from "@/lib/contract/actions/action";
import type { ActionDetail } from "@/lib/contract/console/console";
import { useActionChange } from "../moves/moves";
import { leavesOf } from "../values/leaves";
import { Uncut } from "../values/portion";
import { LeafList } from "../values/value";

/** Tells a reviewer that they are not seeing all that they decide on. */
export function MaskedNote({ action, children }: { action: ActionView; children?: ReactNode }) {
  if (!action.masked) return null;
  return (
    <Notice action={children}>
      <strong>Part of this action is masked:</strong>{" "}
      <SafeText className="font-mono text-xs" text={action.masked.join(", ")} />.
      {action.state === "awaiting_approval" && " An approval covers the real values."}
    </Notice>
  );
}

/** The values live only while their dialog is open, so each look is on the record. */
export function Masked({ detail: { action, reveal } }: { detail: ActionDetail }) {
  const revealing = useActionChange(
    () => api.post("/api/v1/actions/:id/reveals", { params: { id: action.id } }),
    `Revealing “${action.title}”`,
  );
  if (reveal === null) return null;
  const leaves = revealing.data?.values.flatMap(({ path, value }) =>
    leavesOf(value).map((leaf) => ({
      ...leaf,
      path: path + (/^(\[|$)/.test(leaf.path) ? "" : ".") + leaf.path,
    })),
  );
  return (
    <>
      <MaskedNote action={action}>
        {reveal === true ? (
          <Button size="sm" busy={revealing.isPending} onClick={() => revealing.mutate(undefined)}>
            <Eye /> Reveal, on the record
          </Button>
        ) : (
          <span className="text-xs">Only its reviewers can reveal it.</span>
        )}
      </MaskedNote>
      <SendStatus busy={revealing.isPending} error={revealing.error} />
      {leaves && (
        <Dialog title="Masked values" onClose={revealing.reset}>
          <p className="mb-3 text-muted">The action&apos;s history records that you saw these.</p>
          {leaves.length === 0 ? (
            <p>The action holds no value at those paths so far.</p>
          ) : (
            <div className="card">
              <Uncut value>
                <LeafList leaves={leaves} />
              </Uncut>
            </div>
          )}
        </Dialog>
      )}
    </>
  );
}
