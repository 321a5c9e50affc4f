import { FormDialog, Dialog } from "@/components/ui/dialog";
import { Loading } from "@/components/ui/empty";
import { plural } from "@/components/ui/format";
import { ErrorNotice, Notice } from "@/components/ui/notice";
import { SafeText } from "@/components/ui/safe-text";
import { Difference } from "./difference";
import { useDraftEntry } from "./queries";
import type { Draft } from "./use-draft";

interface ClassifyProps {
  tool: string;
  /** The source that the entry was added to. */
  newest: string;
  draft: Draft;
  onAdded: (line: number) => void;
  onClose: () => void;
}

/** Offers an entry for an unclassified tool, and adds it to the draft. */
export function Classify({ tool, newest, draft, onAdded, onClose }: ClassifyProps) {
  const { data: entry, error } = useDraftEntry(tool);
  const title = <SafeText text={`Classify ${tool}`} />;
  if (!entry) {
    return (
      <Dialog wide title={title} onClose={onClose}>
        {error ? <ErrorNotice error={error} /> : <Loading />}
      </Dialog>
    );
  }

  const merged = draft.carriedOnto(entry.source);
  function add(source: string, line: number) {
    draft.restart(source);
    onAdded(line);
    onClose();
  }
  return (
    <FormDialog
      wide
      title={title}
      submit="Add to the draft"
      onClose={onClose}
      onSubmit={() => add(merged ?? entry.source, entry.line + 1)}
    >
      <p>
        Drafted from its {entry.calls === 1 ? "one call" : `latest ${plural(entry.calls, "call")}`}.
        The impact is only a suggestion, and you can change anything before you publish. Its waiting
        actions then move on by themselves.
      </p>
      <Difference before={newest} after={entry.source} />
      {merged === null && (
        <Notice tone="waiting">
          Your unpublished draft changes the same lines. Adding this discards that draft.
        </Notice>
      )}
    </FormDialog>
  );
}
