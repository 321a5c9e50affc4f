import { useState } from "react";
import { Button } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/notice";
import type { PolicyState } from "@/lib/contract/policy";
import { Difference } from "./difference";
import { baseOf, type Draft } from "./use-draft";

/** Someone published while this draft was being written. It cannot be published until that has been seen. */
export function Overtaken({ draft, state }: { draft: Draft; state: PolicyState }) {
  const [open, setOpen] = useState(false);
  const newest = state.canary ?? state.active;
  return (
    <>
      <Notice
        tone="waiting"
        role="alert"
        action={<Button onClick={() => setOpen(true)}>See what changed</Button>}
      >
        The policy changed while you were editing.
        {newest && ` Version ${newest.version}, by ${newest.author}, is now in force.`}
      </Notice>
      {open && (
        <Reconcile draft={draft} theirs={baseOf(state).source} onClose={() => setOpen(false)} />
      )}
    </>
  );
}

function Reconcile({
  draft,
  theirs,
  onClose,
}: {
  draft: Draft;
  theirs: string;
  onClose: () => void;
}) {
  const merged = draft.carriedOnto(theirs);
  return (
    <FormDialog
      wide
      title="What changed while you were editing"
      submit={
        merged === null ? "Keep my draft without these changes" : "Add these changes to my draft"
      }
      danger={merged === null}
      onClose={onClose}
      onSubmit={() => draft.restart(merged ?? draft.source)}
    >
      <Difference before={draft.base.source} after={theirs} />
      {merged === null && (
        <Notice tone="waiting">
          You both changed the same lines. Copy what you want to keep into your draft: publishing it
          undoes the rest.
        </Notice>
      )}
    </FormDialog>
  );
}
