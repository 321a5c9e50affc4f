import { OctagonPause } from "lucide-react";
import { useState } from "react";
import { Button } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/dialog";
import { Field, Input } from "@/components/ui/field";
import { SafeText } from "@/components/ui/safe-text";
import { Tabs } from "@/components/ui/tabs";
import type { Halt } from "@/lib/contract/action";
import { useHalt, useLiftHalt } from "./queries";

const SCOPES = [
  { value: "everything", label: "Everything" },
  { value: "agent", label: "One agent" },
  { value: "tool", label: "One tool" },
] as const;

export function scopeOf({ agent, tool }: Halt): string {
  if (agent && tool) return `The tool ${tool} of the agent ${agent}`;
  if (agent) return `The agent ${agent}`;
  return tool ? `The tool ${tool}` : "Everything";
}

export function HaltSwitch() {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button variant="ghost" size="sm" onClick={() => setOpen(true)}>
        <OctagonPause />
        Halt…
      </Button>
      {open && <HaltDialog onClose={() => setOpen(false)} />}
    </>
  );
}

function HaltDialog({ onClose }: { onClose: () => void }) {
  const halt = useHalt();
  const [scope, setScope] = useState<(typeof SCOPES)[number]["value"]>("everything");
  const [name, setName] = useState("");
  const [comment, setComment] = useState("");
  const request = { comment, ...(scope !== "everything" && { [scope]: name.trim() }) };
  return (
    <FormDialog
      title="Halt new attempts"
      submit={scope === "everything" ? "Halt everything" : `Halt this ${scope}`}
      danger
      busy={halt.isPending}
      error={halt.error}
      onClose={onClose}
      onSubmit={() => halt.mutate(request, { onSuccess: onClose })}
    >
      <p className="text-muted">
        No attempt is granted until an admin lifts the halt. Attempts already running go on, and
        deadlines still pass.
      </p>
      <Tabs label="What to halt" tabs={SCOPES} value={scope} onChange={setScope} />
      {scope !== "everything" && (
        <Field label={`Name of the ${scope}`} hint="Exactly as it appears on its actions.">
          <Input
            required
            autoCapitalize="none"
            className="font-mono"
            value={name}
            onChange={(event) => setName(event.target.value)}
          />
        </Field>
      )}
      <Field label="Why" hint="Everyone sees this, with your name, on every page.">
        <Input required value={comment} onChange={(event) => setComment(event.target.value)} />
      </Field>
    </FormDialog>
  );
}

export function LiftHalt({ halt }: { halt: Halt }) {
  const lift = useLiftHalt();
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button size="sm" onClick={() => setOpen(true)}>
        Lift…
      </Button>
      {open && (
        <FormDialog
          title="Lift this halt?"
          submit="Lift the halt"
          busy={lift.isPending}
          error={lift.error}
          onClose={() => setOpen(false)}
          onSubmit={() => lift.mutate(halt.id)}
        >
          <p>
            <SafeText text={scopeOf(halt)} /> resumes at once, with every action that the halt has
            held back.
          </p>
        </FormDialog>
      )}
    </>
  );
}
