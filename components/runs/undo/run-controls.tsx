import { OctagonPause, Undo2 } from "lucide-react";
import { useState } from "react";
import { usePerson } from "@/components/api/person";
import { HaltCause, LiftHalt } from "@/components/shell/halt";
import { useHalt } from "@/components/shell/queries";
import { Button } from "@/components/ui/button";
import { SendDialog } from "@/components/ui/dialog";
import { Field, Input } from "@/components/ui/forms/field";
import { textOf } from "@/components/ui/forms/form-text";
import { Notice } from "@/components/ui/notice";
import { hasRole } from "@/lib/contract/people/roles";
import { useRunHalt, useRunUndo } from "./queries";
import { UndoRunDialog } from "./undo-dialog";
import { UndoProgress } from "./undo-progress";

/** Halting and undoing a run, and what has come of either. */
export function RunControls({ traceId }: { traceId: string }) {
  const { role } = usePerson();
  const halt = useRunHalt(traceId);
  const [dialog, setDialog] = useState<"halt" | "undo">();
  const close = () => setDialog(undefined);
  const undo = () => setDialog("undo");
  const mayAct = hasRole(role, "reviewer");
  return (
    <>
      {halt ? (
        <>
          <Notice
            tone="stopped"
            action={
              <div className="flex gap-2">
                {mayAct && <UndoUnlessDone traceId={traceId} onClick={undo} />}
                {role === "admin" && <LiftHalt halt={halt} />}
              </div>
            }
          >
            <strong>This run is halted.</strong> <HaltCause halt={halt} />
          </Notice>
          <UndoProgress traceId={traceId} />
        </>
      ) : (
        mayAct && (
          <div className="flex flex-wrap gap-2">
            <Button size="sm" onClick={() => setDialog("halt")}>
              <OctagonPause />
              Halt this run…
            </Button>
            <UndoButton onClick={undo} />
          </div>
        )
      )}
      {dialog === "halt" && <HaltRunDialog traceId={traceId} onClose={close} />}
      {dialog === "undo" && <UndoRunDialog traceId={traceId} onClose={close} />}
    </>
  );
}

const UndoButton = ({ onClick }: { onClick: () => void }) => (
  <Button size="sm" onClick={onClick}>
    <Undo2 />
    Undo this run…
  </Button>
);

function UndoUnlessDone({ traceId, onClick }: { traceId: string; onClick: () => void }) {
  const { data } = useRunUndo(traceId);
  const hasWork = data && (data.waiting > 0 || data.effects.some(({ undoTool }) => undoTool));
  return hasWork && !data.underWay ? <UndoButton onClick={onClick} /> : null;
}

function HaltRunDialog({ traceId, onClose }: { traceId: string; onClose: () => void }) {
  const halt = useHalt();
  return (
    <SendDialog
      title="Halt this run?"
      submit="Halt this run"
      danger
      change={halt}
      onClose={onClose}
      input={(form) => ({ run: traceId, comment: textOf(form, "comment") })}
    >
      <p className="text-muted">
        None of its calls is granted until an admin lifts the halt. Attempts already running go on,
        and so do undos and the agent’s other runs.
      </p>
      <Field label="Why" hint="Everyone who can see the run sees this, with your name.">
        <Input name="comment" required autoComplete="off" />
      </Field>
    </SendDialog>
  );
}
