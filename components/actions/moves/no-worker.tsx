import { Notice } from "@/components/ui/notice";
import { SafeText } from "@/components/ui/text/safe-text";
import { Time } from "@/components/ui/text/time";
import type { WorkerPresence } from "@/lib/contract/runs/undo";

export function NoWorker({
  worker: { agent, tool, gateway, seenAt, isPresent },
}: {
  worker: WorkerPresence;
}) {
  if (isPresent) return null;
  return (
    <Notice tone="waiting">
      <strong>
        No worker has been seen {seenAt && "lately "}that could run <SafeText text={tool} />.
      </strong>{" "}
      {seenAt && (
        <>
          One last asked <Time at={seenAt} />.{" "}
        </>
      )}
      Start{" "}
      {gateway && (
        <>
          the gateway <SafeText text={gateway} /> with a server that has that tool, or{" "}
        </>
      )}
      <code>gate.work</code> with that tool and a key of the agent <SafeText text={agent} />, or the
      undo waits until its deadline.
    </Notice>
  );
}
