import { TitleLink } from "@/components/ui/link";
import { Section } from "@/components/ui/page";
import { SafeText } from "@/components/ui/text/safe-text";
import type { ActionDetail, RunFinding } from "@/lib/contract/console/console";
import { groupBy } from "@/lib/contract/values/group-by";
import { plural } from "@/lib/contract/values/plural";

/** Shown where the run is why a call waits or was denied, or else further down, with the rest of its record. */
export function RunFindings({ detail, deciding }: { detail: ActionDetail; deciding: boolean }) {
  const findings = detail.runFindings.filter(({ decides }) => decides === deciding);
  if (findings.length === 0) return null;
  const hasOthers = findings.length < detail.runFindings.length;
  const title = !deciding && hasOthers ? "Also found in the run" : "Found in the run";
  const byRule = [...groupBy(findings, ({ by }) => by)];
  const only = byRule.length === 1 ? findings[0]?.by : undefined;
  return (
    <Section title={title} description={only !== undefined && <For rule={only} />}>
      <div className="flex flex-col gap-3">
        {byRule.map(([by, ofRule]) => (
          <div key={by} className="flex flex-col gap-1.5 wrap-anywhere">
            {only === undefined && (
              <h3 className="text-xs font-medium text-muted">
                <For rule={by} />
              </h3>
            )}
            {ofRule.map((finding) => (
              <Finding key={finding.list} {...finding} />
            ))}
          </div>
        ))}
      </div>
    </Section>
  );
}

const For = ({ rule }: { rule: string }) => (
  <span className="wrap-anywhere">
    For “<SafeText text={rule} />”
  </span>
);

function Finding({ sought, state, decides, filledBy, filledByMore, gapBy }: RunFinding) {
  return (
    <div>
      {sought.map((text, index) => (
        <p key={index} className={decides && index === 0 ? "font-medium" : undefined}>
          <SafeText text={text} />
        </p>
      ))}
      {state && (
        <p className={sought.length > 0 ? "text-muted" : undefined}>
          {state}
          {filledBy.length + filledByMore > 0 && " Filled by "}
          {filledBy.map((call, index) => (
            <span key={call.id}>
              {index > 0 && ", "}
              <TitleLink {...call} />
            </span>
          ))}
          {filledByMore > 0 &&
            (filledBy.length > 0 ? " and " : "") + plural(filledByMore, "other call")}
          {filledBy.length + filledByMore > 0 && "."}
          {gapBy && (
            <>
              {" "}
              The history of <TitleLink {...gapBy} /> says what was lost.
            </>
          )}
        </p>
      )}
    </div>
  );
}
