import { Value } from "@/components/actions/values/value";
import { SafeText } from "@/components/ui/text/safe-text";
import type { AllowanceView } from "@/lib/contract/actions/allowance";

/** The expressions that the coding-agent starter writes, whose reader may never have seen the policy. */
const IN_WORDS = new Map([
  ["shell(args.command, context).family", "the kind of command"],
  ["host(args.url)", "the host"],
]);

/** What later calls must share with the approved one: `args.repository = "shop"`. */
export function SameValue({ by, byValue }: { by: string } & Pick<AllowanceView, "byValue">) {
  const words = IN_WORDS.get(by);
  return (
    <span className="font-mono text-xs font-normal text-ink wrap-anywhere">
      {words ? <span className="font-sans">{words}</span> : <SafeText text={by} />}
      {byValue === undefined ? (
        <span className="font-sans text-muted"> is as in the approved call</span>
      ) : (
        <>
          {words ? <span className="font-sans"> is </span> : " = "}
          <Value value={byValue} first={120} />
        </>
      )}
    </span>
  );
}
