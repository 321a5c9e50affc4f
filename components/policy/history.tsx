import { clsx } from "clsx";
import { parseAsInteger, useQueryState } from "nuqs";
import { useState } from "react";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Loaded, NothingYet } from "@/components/ui/empty";
import { MoreButton } from "@/components/ui/lists/more-rows";
import { Section } from "@/components/ui/page";
import { usePerson } from "@/components/api/person";
import { SafeText } from "@/components/ui/text/safe-text";
import { Time } from "@/components/ui/text/time";
import type { PolicyState } from "@/lib/contract/policy/policy";
import { Difference } from "./difference";
import { useVersion, useVersions } from "./queries";
import { RollBackDialog } from "./roll-back-dialog";

export function History({ state }: { state: PolicyState }) {
  const versions = useVersions();
  const [picked, pick] = useQueryState("version", parseAsInteger);
  const selected = picked ?? versions.data?.[0]?.version;

  return (
    <Loaded query={versions}>
      {(all) =>
        selected === undefined ? (
          <NothingYet title="No versions yet">
            Each publish is kept here, with its author.
          </NothingYet>
        ) : (
          <div className="grid items-start gap-4 lg:grid-cols-[20rem_minmax(0,1fr)]">
            <ul
              aria-label="Versions"
              className="card max-h-64 divide-y overflow-y-auto lg:max-h-[75dvh]"
            >
              {all.map(({ version, author, createdAt, restores, canaryEnd, note }) => (
                <li key={version}>
                  <button
                    type="button"
                    aria-current={version === selected}
                    onClick={() => void pick(version)}
                    className={clsx(
                      "w-full px-3 py-2 text-left -outline-offset-2",
                      version === selected ? "bg-sunken" : "hover:bg-canvas",
                    )}
                  >
                    <span className="flex flex-wrap items-center gap-x-2 font-medium">
                      Version {version}
                      {version === state.active?.version && <Badge tone="accent">Active</Badge>}
                      {version === state.canary?.version && <Badge tone="active">Canary</Badge>}
                      {restores !== null && <Badge>Roll-back to {restores}</Badge>}
                      {canaryEnd && <Badge>Canary, {canaryEnd}</Badge>}
                    </span>
                    <span className="text-xs text-muted wrap-anywhere">
                      {author} · <Time at={createdAt} />
                    </span>
                    {note && (
                      <span
                        className={clsx(
                          "text-xs whitespace-pre-line wrap-anywhere",
                          version === selected ? "block" : "line-clamp-1",
                        )}
                      >
                        <SafeText text={note} />
                      </span>
                    )}
                  </button>
                </li>
              ))}
              {versions.hasNextPage && (
                <li className="p-2">
                  <MoreButton pages={versions} variant="ghost">
                    Show earlier versions
                  </MoreButton>
                </li>
              )}
            </ul>
            <Version key={selected} version={selected} state={state} />
          </div>
        )
      }
    </Loaded>
  );
}

function Version({ version, state }: { version: number; state: PolicyState }) {
  const [rollingBack, setRollingBack] = useState(false);
  const inForce = version === state.active?.version || version === state.canary?.version;
  const mayRollBack = usePerson().role === "admin" && !inForce;
  return (
    <Loaded query={useVersion(version)}>
      {(found) =>
        found && (
          <div className="flex min-w-0 flex-col gap-5">
            <Section
              title={`Version ${version}`}
              description={
                found.before.active &&
                `Changes from version ${found.before.active}, which was active`
              }
              actions={
                mayRollBack && (
                  <Button onClick={() => setRollingBack(true)}>Roll back to this</Button>
                )
              }
            >
              <Changes from={found.before.active} to={found.source} />
            </Section>
            {found.before.canary && (
              <Section
                title={`Changes from the canary that it ended, version ${found.before.canary}`}
              >
                <Changes from={found.before.canary} to={found.source} />
              </Section>
            )}
            {rollingBack && (
              <RollBackDialog
                version={version}
                source={found.source}
                state={state}
                onClose={() => setRollingBack(false)}
              />
            )}
          </div>
        )
      }
    </Loaded>
  );
}

const Changes = ({ from, to }: { from: number | null; to: string }) => (
  <Loaded query={useVersion(from)}>
    {(earlier) => <Difference before={earlier?.source ?? ""} after={to} />}
  </Loaded>
);
