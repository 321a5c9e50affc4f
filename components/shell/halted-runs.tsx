import { OctagonPause } from "lucide-react";
import { usePerson } from "@/components/api/person";
import { runPath } from "@/components/runs/queries";
import { Dialog } from "@/components/ui/dialog";
import { Link } from "@/components/ui/link";
import { Opener } from "@/components/ui/opener";
import { plural } from "@/components/ui/text/format";
import { SafeText } from "@/components/ui/text/safe-text";
import type { Halt } from "@/lib/contract/actions/action";
import { Banner } from "./banner";
import { HaltCause, LiftHalt } from "./halt";

/** A run's halt can stand for good, and stops nothing else, so they share one quiet line. */
export function HaltedRuns({ halts }: { halts: Halt[] }) {
  if (halts.length === 0) return null;
  const show = (
    <Opener size="sm" dialog={(close) => <List halts={halts} onClose={close} />}>
      Show…
    </Opener>
  );
  return (
    <Banner tone="neutral" icon={OctagonPause} action={show}>
      {plural(halts.length, "run")} {halts.length === 1 ? "is" : "are"} halted.
    </Banner>
  );
}

function List({ halts, onClose }: { halts: Halt[]; onClose: () => void }) {
  const { role } = usePerson();
  return (
    <Dialog title="Halted runs" onClose={onClose}>
      <ul className="divide-y">
        {halts.toReversed().map((halt) => (
          <li key={halt.id} className="flex items-center gap-3 py-2">
            <p className="min-w-0 flex-1 wrap-anywhere">
              <Link
                href={runPath(halt.run ?? "")}
                onClick={onClose}
                className="link block font-mono text-xs"
              >
                <SafeText text={halt.run ?? ""} />
              </Link>
              <HaltCause halt={halt} />
            </p>
            {role === "admin" && <LiftHalt halt={halt} />}
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
