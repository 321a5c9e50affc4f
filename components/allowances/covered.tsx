import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { SafeText } from "@/components/ui/text/safe-text";
import type { ActionView } from "@/lib/contract/actions/action";

export function Covered({ action: { allowance, approval } }: { action: ActionView }) {
  if (!allowance) return null;
  return (
    <Notice tone="neutral">
      {approval ? "An earlier attempt was" : "Nobody was asked: it was"} covered by an allowance
      that <SafeText text={allowance.givenBy} /> gave with{" "}
      <Link href={`/actions/${allowance.actionId}`} className="link">
        an earlier action
      </Link>
      .{" "}
      <Link href="/allowances" className="link">
        See the live allowances
      </Link>
    </Notice>
  );
}
