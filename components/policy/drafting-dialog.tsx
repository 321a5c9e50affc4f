import type { ReactNode } from "react";
import { Dialog, FormDialog } from "@/components/ui/dialog";
import { Loading } from "@/components/ui/empty";
import { ErrorNotice } from "@/components/ui/notice";
import type { Draft } from "./use-draft";

interface DraftingDialogProps {
  title: ReactNode;
  error?: Error | null;
  onClose: () => void;
}

/** Stands in for an offer to change the draft, until the server has worked it out. */
export const DraftingDialog = ({ error, ...dialog }: DraftingDialogProps) => (
  <Dialog wide {...dialog}>
    {error ? <ErrorNotice error={error} /> : <Loading />}
  </Dialog>
);

interface DraftOfferProps extends DraftingDialogProps {
  draft: Draft;
  /** What the draft would become. Without it, nothing can be added. */
  source: string | null | undefined;
  onAdded?: () => void;
  children: ReactNode;
}

export function DraftOffer({ draft, source, onAdded, ...dialog }: DraftOfferProps) {
  function add() {
    if (source) draft.change(source);
    onAdded?.();
    dialog.onClose();
  }
  return (
    <FormDialog wide submit="Add to the draft" disabled={!source} onSubmit={add} {...dialog} />
  );
}
