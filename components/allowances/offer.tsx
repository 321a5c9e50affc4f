import { Choice } from "@/components/ui/forms/field";
import { exactDuration, plural } from "@/components/ui/text/format";
import { SafeText } from "@/components/ui/text/safe-text";
import type { ActionView } from "@/lib/contract/actions/action";
import type { AllowanceOffer } from "@/lib/contract/actions/allowance";
import { InProject } from "./in-project";
import { SameValue } from "./same-value";

const Name = ({ text }: { text: string }) => (
  <SafeText className="font-mono text-ink wrap-anywhere" text={text} />
);

function Label({ offer: { project, byValue } }: { offer: AllowanceOffer }) {
  if (!project) return "Also allow later calls like this, in this run";
  const what = typeof byValue === "string" ? <Name text={byValue} /> : "calls like this";
  return <>Always allow {what} in this project</>;
}

interface OfferProps {
  action: ActionView;
  offer: AllowanceOffer;
}

/** Says all that an allowance would cover, before anyone gives it. */
function Terms({ action, offer }: OfferProps) {
  const { agent, tool } = action.envelope;
  return (
    <>
      For the next {exactDuration(offer.for)}, <Name text={agent} /> may make up to{" "}
      {plural(offer.calls, "more call")} to <Name text={tool} />
      {action.case !== null && (
        <>
          {" "}
          in the case <Name text={action.case} />
        </>
      )}
      {offer.project && (
        <>
          , <InProject project={offer.project} />
        </>
      )}
      {offer.by === null ? (
        ", whatever their arguments"
      ) : (
        <>
          {" "}
          where <SameValue by={offer.by} byValue={offer.byValue} />, whatever else they say
        </>
      )}
      . Nobody will review them, and each will carry your name. Rules, budgets and halts still
      apply, and any reviewer can revoke it.
    </>
  );
}

export const Offer = (props: OfferProps) => (
  <div className="card px-3 py-2">
    <Choice
      name="allowance"
      label={
        <span className="font-medium">
          <Label offer={props.offer} />
        </span>
      }
      hint={<Terms {...props} />}
    />
  </div>
);

/** Where the allowance is all that is decided. */
export const OfferAlone = (props: OfferProps) => (
  <div className="card flex flex-col gap-1 px-3 py-2">
    <p className="font-medium">
      <Label offer={props.offer} />
    </p>
    <p className="text-muted">
      <Terms {...props} />
    </p>
  </div>
);
