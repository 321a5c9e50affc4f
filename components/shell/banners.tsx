import { OctagonPause, ShieldAlert, UserX, WifiOff } from "lucide-react";
import type { ReactNode } from "react";
import { ObservingBanner } from "@/components/observing/marks";
import { ButtonLink } from "@/components/ui/button";
import { plural } from "@/components/ui/text/format";
import { usePerson } from "@/components/api/person";
import { SafeText } from "@/components/ui/text/safe-text";
import type { Halt } from "@/lib/contract/actions/action";
import { Banner } from "./banner";
import { HaltCause, HaltMiss, LiftHalt, scopeOf } from "./halt";
import { HaltedRuns } from "./halted-runs";
import { useCounts, useHalts } from "./queries";
import { Restored } from "./restore";
import { SampleBanner } from "./sample-banner";
import type { Connection } from "./use-live";

const Halted = ({ halt }: { halt: Halt }) => (
  <>
    <strong>
      <SafeText text={scopeOf(halt)} /> is halted.
    </strong>{" "}
    <HaltCause halt={halt} />
    <HaltMiss halt={halt} />
  </>
);

export function Banners({ connection, children }: { connection: Connection; children: ReactNode }) {
  const { role, needsSecondFactor } = usePerson();
  const halts = useHalts().data ?? [];
  const noReviewer = useCounts().data?.noReviewer ?? 0;
  return (
    <aside aria-label="Alerts" className="max-h-[35dvh] shrink-0 overflow-y-auto empty:hidden">
      {connection === "down" && (
        <Banner tone="stopped" icon={WifiOff}>
          <strong>The connection is down.</strong> What you see may be out of date. Reconnecting…
        </Banner>
      )}
      {children}
      {needsSecondFactor && (
        <Banner
          tone="waiting"
          icon={ShieldAlert}
          action={
            <ButtonLink size="sm" href="/settings?tab=account">
              Go to Settings
            </ButtonLink>
          }
        >
          <strong>A second factor is required of you.</strong> Until you set one up, you can only
          look.
        </Banner>
      )}
      {halts
        .filter(({ run }) => !run)
        .map((halt) => (
          <Banner
            key={halt.id}
            tone="stopped"
            icon={OctagonPause}
            action={role === "admin" && <LiftHalt halt={halt} />}
          >
            {halt.restoredTo ? <Restored to={halt.restoredTo} /> : <Halted halt={halt} />}
          </Banner>
        ))}
      <HaltedRuns halts={halts.filter(({ run }) => run)} />
      {role === "admin" && noReviewer > 0 && (
        <Banner
          tone="waiting"
          icon={UserX}
          action={
            <ButtonLink size="sm" href="/settings">
              Add reviewers
            </ButtonLink>
          }
        >
          Too few people are entitled to approve {plural(noReviewer, "waiting action")}.
        </Banner>
      )}
      <ObservingBanner />
      <SampleBanner />
    </aside>
  );
}
