import { Loaded } from "@/components/ui/empty";
import { Meter } from "@/components/ui/meter";
import { formatCount } from "@/components/ui/text/format";
import { Section } from "@/components/ui/page";
import { SafeText } from "@/components/ui/text/safe-text";
import type { ToolAgreement } from "@/lib/contract/console/console";
import { useAgreement } from "../queries";
import { Portion } from "../values/portion";

const PERCENT = new Intl.NumberFormat("en", {
  style: "percent",
  maximumSignificantDigits: 2,
  roundingMode: "trunc",
});

function Bar({ tool, judged, disagreed }: ToolAgreement) {
  const share = disagreed / Math.max(1, judged);
  return (
    <li>
      <p className="mb-1 flex items-baseline justify-between gap-2 text-xs">
        <SafeText className="min-w-0 font-mono wrap-anywhere" text={tool} />
        <span className="whitespace-nowrap text-muted">
          {formatCount(disagreed)} of {formatCount(judged)} ·{" "}
          <span className="font-medium text-ink">{PERCENT.format(share)}</span>
        </span>
      </p>
      <Meter value={disagreed} max={judged} tone="doubt" />
    </li>
  );
}

export function AgreementChart() {
  const agreement = useAgreement();
  return (
    <div className="mx-auto max-w-xl p-4">
      <Section
        title="Replies against evidence"
        description="How often the destination contradicted each tool, in the last 30 days."
      >
        <Loaded query={agreement}>
          {(tools) =>
            tools.length === 0 ? (
              <p className="text-muted">No reply has been held against evidence yet.</p>
            ) : (
              <Portion items={tools} noun="tool" first={15}>
                {(shown) => (
                  <ul className="mt-1 flex flex-col gap-3">
                    {shown.map((row) => (
                      <Bar key={row.tool} {...row} />
                    ))}
                  </ul>
                )}
              </Portion>
            )
          }
        </Loaded>
      </Section>
    </div>
  );
}
