import { Fold } from "@/components/ui/fold";
import { Section } from "@/components/ui/page";
import { SafeText } from "@/components/ui/text/safe-text";
import { Time } from "@/components/ui/text/time";
import type { ActionDetail, EarlierRevision } from "@/lib/contract/console/console";
import { Differences } from "../values/differences";
import { Portion } from "../values/portion";
import { contentOf } from "../values/value";

type Revision = Pick<EarlierRevision, "envelope" | "target">;

/** The parts of a revision that a person would compare. */
const comparable = ({ envelope: { args, resource, impact, scopes }, target }: Revision) => ({
  args,
  resource,
  impact,
  scopes,
  target: target ? contentOf(target) : null,
});

const Change = ({ from, to }: { from: Revision; to: Revision }) => (
  <Differences
    before={comparable({ ...from, target: from.target ?? to.target })}
    after={comparable(to)}
  />
);

function Cause({ ended: { cause, by, comment, at } }: { ended: EarlierRevision["ended"] }) {
  return (
    <span className="wrap-anywhere">
      {cause === "amendment" ? <SafeText text={`Amended by ${by}`} /> : `The ${cause} changed`}{" "}
      <Time at={at} />
      {comment && <SafeText text={`: “${comment}”`} />}
    </span>
  );
}

/** How this revision differs from what the agent first asked, and each step in between. */
export function Revisions({ detail: { action, earlier, target } }: { detail: ActionDetail }) {
  const [first] = earlier;
  if (!first) return null;
  const current = { envelope: action.envelope, target: target?.evidence ?? null };
  const steps = earlier.map((from, index) => ({ from, to: earlier[index + 1] ?? current }));
  return (
    <Section
      title={`Changed since revision ${first.envelope.revision}`}
      description={steps.length > 1 ? "What the agent first asked" : <Cause ended={first.ended} />}
    >
      <Change from={first} to={current} />
      {steps.length > 1 && (
        <Portion items={steps.toReversed()} noun="revision" first={4}>
          {(shown) => (
            <div>
              {shown.map(({ from, to }) => (
                <Fold
                  key={to.envelope.revision}
                  title={
                    <>
                      Revision {to.envelope.revision} · <Cause ended={from.ended} />
                    </>
                  }
                >
                  <Change from={from} to={to} />
                </Fold>
              ))}
            </div>
          )}
        </Portion>
      )}
    </Section>
  );
}
