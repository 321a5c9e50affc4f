import { useState } from "react";
import { FormDialog } from "@/components/ui/dialog";
import type { PolicyState } from "@/lib/contract/policy";
import { CanaryEnds, Preview } from "./preview";
import { useRollBack } from "./queries";
import { baseOf } from "./use-draft";

interface RollBackDialogProps {
  version: number;
  source: string;
  state: PolicyState;
  onClose: () => void;
}

export function RollBackDialog({ version, source, state, onClose }: RollBackDialogProps) {
  const rollBack = useRollBack();
  const [shown] = useState(state);
  return (
    <FormDialog
      wide
      title={`Roll back to version ${version}`}
      submit="Publish it as a new version"
      busy={rollBack.isPending}
      error={rollBack.error}
      onClose={onClose}
      onSubmit={() =>
        rollBack.mutate({ version, baseVersion: baseOf(shown).version }, { onSuccess: onClose })
      }
    >
      <Preview active={shown.active} source={source} />
      <CanaryEnds canary={shown.canary} />
    </FormDialog>
  );
}
