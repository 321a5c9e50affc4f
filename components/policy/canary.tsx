import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/page";
import { usePerson } from "@/components/api/person";
import { SafeText } from "@/components/ui/text/safe-text";
import { SendStatus } from "@/components/api/send-status";
import { Time } from "@/components/ui/text/time";
import type { CanaryEnd, PolicyState } from "@/lib/contract/policy/policy";
import { Preview } from "./preview";
import { useEndCanary, useVersions, useWaiting } from "./queries";
import { Waiting } from "./waiting";

interface Compared {
  canary: NonNullable<PolicyState["canary"]>;
  active: PolicyState["active"];
}

export function Canary({ canary, active }: PolicyState) {
  // The dialog outlives its canary, to say so if someone else ended it first.
  const [compared, setCompared] = useState<Compared | null>(null);
  const isAdmin = usePerson().role === "admin";
  return (
    <>
      {canary && (
        <Notice
          tone="active"
          action={
            isAdmin && (
              <Button onClick={() => setCompared({ canary, active })}>Compare and decide</Button>
            )
          }
        >
          Version {canary.version} is a canary for <SafeText text={canary.agents.join(", ")} />,
          started <Time at={canary.createdAt} /> by {canary.author}. Edits begin from it.
        </Notice>
      )}
      {compared && (
        <Comparison
          {...compared}
          ended={canary?.version !== compared.canary.version}
          onClose={() => setCompared(null)}
        />
      )}
    </>
  );
}

function Ended({ version }: { version: number }) {
  const how = useVersions().data?.find((one) => one.version === version)?.canaryEnd ?? "ended";
  return (
    <Notice tone="waiting" role="alert">
      This canary was {how} while you had it open.
    </Notice>
  );
}

interface ComparisonProps extends Compared {
  ended: boolean;
  onClose: () => void;
}

function Comparison({ canary, active, ended, onClose }: ComparisonProps) {
  const end = useEndCanary();
  const waiting = {
    promote: useWaiting({ source: canary.source }, !ended),
    withdraw: useWaiting({ source: active?.source ?? canary.source }, !ended),
  };
  function deciding(decision: CanaryEnd["decision"]) {
    const { mostReleased } = waiting[decision];
    const body = { version: canary.version, decision, mostReleased };
    return {
      busy: end.isPending,
      disabled: mostReleased === undefined,
      onClick: () => end.mutate(body, { onSuccess: onClose }),
    };
  }
  return (
    <Dialog wide title={`The canary of version ${canary.version}`} onClose={onClose}>
      {ended && !end.isPending ? (
        <Ended version={canary.version} />
      ) : (
        <div className="flex flex-col gap-3">
          {!ended && <Preview isCanary active={active} source={canary.source} />}
          <div className="grid items-start gap-4 md:grid-cols-2">
            <Section title="If you withdraw it">
              <Waiting query={waiting.withdraw} />
            </Section>
            <Section title="If you promote it">
              <Waiting query={waiting.promote} />
            </Section>
          </div>
          <SendStatus busy={end.isPending} error={end.error} />
          <div className="flex flex-wrap justify-end gap-2">
            <Button onClick={onClose}>{end.isPending ? "Leave" : "Go back"}</Button>
            <Button variant="danger" {...deciding("withdraw")}>
              Withdraw
            </Button>
            <Button variant="primary" {...deciding("promote")}>
              Promote to every agent
            </Button>
          </div>
        </div>
      )}
    </Dialog>
  );
}
