import { withQuery } from "@/components/api/api";
import { ButtonLink } from "@/components/ui/button";
import { Loaded } from "@/components/ui/empty";
import { TitleLink } from "@/components/ui/link";
import { formatCount } from "@/components/ui/text/format";
import { Section } from "@/components/ui/page";
import { SafeText } from "@/components/ui/text/safe-text";
import type { Slice } from "@/lib/contract/console/insights";
import { FEWEST_DECISIONS, trialInWords, type Suggestion } from "@/lib/contract/policy/suggestions";
import { useSuggestions } from "./queries";

export function Suggestions({ slice: { agent, tool } }: { slice: Slice }) {
  return (
    <Section
      title="Suggestions"
      description="Where people nearly always approve. From the last 90 days, whatever the period."
    >
      <Loaded query={useSuggestions()}>
        {(all) => {
          const shown = all.filter(
            (one) => one.agent === (agent ?? one.agent) && one.tool === (tool ?? one.tool),
          );
          return shown.length === 0 ? (
            <p className="card p-3 text-muted">
              Nothing to suggest. It takes {FEWEST_DECISIONS} decisions on one agent&apos;s calls of
              a tool, and a rule that holds on the newer of them.
            </p>
          ) : (
            <ul className="grid gap-3 xl:grid-cols-2">
              {shown.map((one) => (
                <li
                  key={JSON.stringify([one.agent, one.tool, one.case])}
                  className="card flex min-w-0 flex-col items-start gap-2 p-3"
                >
                  <SuggestionInWords suggestion={one} />
                  <ButtonLink
                    className="mt-auto"
                    href={withQuery("/policy", {
                      suggest: one.tool,
                      agent: one.agent,
                      case: one.case,
                    })}
                  >
                    See it in a draft
                  </ButtonLink>
                </li>
              ))}
            </ul>
          );
        }}
      </Loaded>
    </Section>
  );
}

export function SuggestionInWords({ suggestion }: { suggestion: Suggestion }) {
  const { agent, tool, conditions, unchecked, callsADay, learnedOn, letThrough } = suggestion;
  const inCase = suggestion.case === null ? "" : `, in the case "${suggestion.case}",`;
  return (
    <div className="flex flex-col gap-2 wrap-anywhere">
      <p className="font-medium">
        <SafeText text={`Let ${agent} call ${tool}${inCase} without a person where`} />
      </p>
      <ul className="list-disc pl-5 font-mono text-xs">
        {conditions.map((condition) => (
          <li key={condition}>
            <SafeText text={condition} />
          </li>
        ))}
      </ul>
      <p>
        Learned on {formatCount(learnedOn)} older decisions. On the newer ones it{" "}
        <strong>{trialInWords(suggestion)}</strong>
        {letThrough.length > 0 ? ":" : "."}
      </p>
      {letThrough.length > 0 && (
        <ul className="list-disc pl-5">
          {letThrough.map(({ id, title }) => (
            <li key={id}>
              <TitleLink id={id} title={title} />
            </li>
          ))}
        </ul>
      )}
      <p className="text-muted">
        {unchecked.length > 0 && (
          <SafeText text={`It does not look at ${unchecked.join(", ")}. `} />
        )}
        {callsADay === null
          ? "The tool's budget caps what it lets through."
          : `It comes with a budget of ${formatCount(callsADay)} calls a day, twice the busiest day. Past that, every call of the tool is stopped, even an approved one.`}
      </p>
    </div>
  );
}
