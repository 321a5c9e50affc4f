import { api } from "@/components/api/api";
import { SendDialog } from "@/components/ui/dialog";
import { Field, Input } from "@/components/ui/forms/field";
import { textOf } from "@/components/ui/forms/form-text";
import { Notice } from "@/components/ui/notice";
import { Opener } from "@/components/ui/opener";
import { SafeText } from "@/components/ui/text/safe-text";
import { Time } from "@/components/ui/text/time";
import { TitleText } from "@/components/ui/text/title-text";
import type { ActionDetail } from "@/lib/contract/console/console";
import { LEFT_BY_ERASURE } from "@/lib/contract/actions/masked";
import { useActionChange } from "../moves/moves";

export function Erased({ detail: { action, erasure } }: { detail: ActionDetail }) {
  const { erased } = action;
  if (!erased) return null;
  return (
    <Notice>
      <strong>
        Erased <Time at={erased.at} />
      </strong>{" "}
      by <SafeText text={`${erased.by}: “${erased.reason}”`} />
      <p>
        {erasure.clearing
          ? "Its values are still being cleared from the spans of its run and from the store's files."
          : "Its arguments, results, reads, title and comments are gone. Who decided what stays."}
      </p>
    </Notice>
  );
}

export function EraseButton({ detail: { action, erasure } }: { detail: ActionDetail }) {
  const { id, title } = action;

  const erasing = useActionChange(
    (reason: string) =>
      api.post("/api/console/actions/:id/erasure", { params: { id }, body: { reason } }),
    `Erasing ${id}`,
  );
  const dialog = (close: () => void) => (
    <SendDialog
      danger
      title="Erase this action's values?"
      submit="Erase for good"
      change={erasing}
      input={(form) => textOf(form, "reason")}
      onClose={close}
    >
      <p className="line-clamp-3 font-medium wrap-anywhere">
        <TitleText text={title} />
      </p>
      <p className="text-muted">
        Its arguments, results, reads, title and comments leave the store, with the attributes kept
        of its run. Who decided what, and when, stays. The action can then no longer be undone or
        checked again.
      </p>
      <p className="text-muted">{LEFT_BY_ERASURE[erasure.store]}</p>
      <Field label="Reason" hint="Kept in the history for good.">
        <Input name="reason" required maxLength={4000} autoComplete="off" />
      </Field>
    </SendDialog>
  );
  return (
    <Opener size="sm" className="self-start" dialog={dialog}>
      Erase its values
    </Opener>
  );
}
