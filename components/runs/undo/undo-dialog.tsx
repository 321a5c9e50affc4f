import { useState } from "react";
import { NoWorker } from "@/components/actions/moves/no-worker";
import { Dialog, SendDialog } from "@/components/ui/dialog";
import { Loaded } from "@/components/ui/empty";
import { Field, Input } from "@/components/ui/forms/field";
import { textOf } from "@/components/ui/forms/form-text";
import { Notice, Outdated } from "@/components/ui/notice";
import { plural } from "@/components/ui/text/format";
import type { RunUndo } from "@/lib/contract/runs/undo";
import { EffectList } from "./effect-list";
import { useRunUndo, useUndoRun } from "./queries";

const TITLE = "Undo this run?";

interface Props {
  traceId: string;
  onClose: () => void;
}

export function UndoRunDialog(props: Props) {
  const query = useRunUndo(props.traceId);
  if (query.data) return <Decision {...props} latest={query.data} />;
  return (
    <Dialog title={TITLE} onClose={props.onClose}>
      <Loaded query={query}>{() => null}</Loaded>
    </Dialog>
  );
}

function Decision({ traceId, latest, onClose }: Props & { latest: RunUndo }) {
  const [shown, setShown] = useState(latest);
  const undo = useUndoRun(traceId);
  const isSent = undo.isPending || undo.isSuccess;
  const hasChanged = !isSent && (latest.digest !== shown.digest || latest.underWay);
  const undoable = shown.effects.filter(({ undoTool }) => undoTool !== null);
  const staying = shown.effects.filter((it) => it.undoTool === null && it.status !== "undone");
  const halting = latest.waiting > 0 ? "Halt and cancel" : "Halt this run";
  const changed = latest.underWay ? (
    <Notice tone="waiting" role="alert">
      Someone has begun to undo this run. The page follows it.
    </Notice>
  ) : (
    <Outdated onClick={() => setShown(latest)}>
      <strong>The run’s effects changed after you opened this.</strong>
      {!latest.halt && " If it is still going, halt it first."}
    </Outdated>
  );
  return (
    <SendDialog
      title={TITLE}
      submit={undoable.length > 0 ? `Undo ${plural(undoable.length, "effect")}` : halting}
      danger
      change={undo}
      disabled={hasChanged}
      footer={
        hasChanged
          ? changed
          : staying.length > 0 && (
              <p className="font-medium text-stopped">
                {plural(staying.length, "effect")} will stay.
              </p>
            )
      }
      onClose={onClose}
      input={(form) => ({ comment: textOf(form, "comment"), digest: shown.digest })}
    >
      <p className="text-muted">
        This halts the run
        {latest.waiting > 0 &&
          `, and cancels ${plural(latest.waiting, "action that waits", "actions that wait")}`}
        .{" "}
        {undoable.length > 0
          ? "Its effects are then undone one at a time, newest first. Each undo goes through all four controls."
          : "It has no effect that you can undo."}
      </p>
      {latest.workers.map((worker) => (
        <NoWorker key={`${worker.agent} ${worker.tool} ${worker.gateway}`} worker={worker} />
      ))}
      <Field label="Why" hint="It goes with the halt and with each undo, under your name.">
        <Input name="comment" required autoComplete="off" />
      </Field>
      <EffectList label="Effects that will stay" effects={staying} />
      <EffectList label="Effects that will be undone" effects={undoable} />
    </SendDialog>
  );
}
