import { Link } from "@/components/ui/link";
import { ErrorNotice, Notice } from "@/components/ui/notice";
import { plural } from "@/components/ui/text/format";
import { SafeText } from "@/components/ui/text/safe-text";
import type { Coverage } from "@/lib/contract/actions/watches";
import { Moment } from "./moment";
import { useCoverage } from "./queries";

const MOST_NAMED = 3;

export const isTroubled = ({ behind, cause }: Coverage): boolean => behind || cause !== null;

const Names = ({ of }: { of: Coverage[] }) => (
  <SafeText
    text={
      of.length > MOST_NAMED
        ? plural(of.length, "watch", "watches")
        : of.map(({ name }) => name).join(", ")
    }
  />
);

/** Whether everything that the watches list is accounted for, and up to when. It is not drawn without a watch. */
export function CoverageLine() {
  const { data: watches, error } = useCoverage();
  if (!watches?.length) return !watches && <ErrorNotice error={error} />;
  const troubled = watches.filter(isTroubled);
  const found = watches.filter(({ open }) => open > 0);
  const open = found.reduce((sum, it) => sum + it.open, 0);
  const [upTo] = watches.map((it) => it.upTo ?? "").sort();
  const link = (
    <Link href="/watches" className="link">
      Watches
    </Link>
  );
  return (
    <section aria-label="Coverage">
      <Notice tone={open > 0 ? "doubt" : troubled.length > 0 ? "waiting" : "neutral"} action={link}>
        {open > 0 && (
          <strong>
            {plural(open, "item")} in Unverified from <Names of={found} />, which no action
            explains.{" "}
          </strong>
        )}
        {troubled.length > 0 && (
          <strong>
            <Names of={troubled} />{" "}
            {troubled.some(({ behind }) => behind) ? "fell behind" : "could not be read"}.{" "}
          </strong>
        )}
        {upTo ? (
          <>
            Every {open > 0 && "other "}record in <Names of={watches} /> is accounted for{" "}
            {troubled.length > 0 && "only "}up to <Moment at={upTo} />.
          </>
        ) : (
          <>
            Nothing in <Names of={watches.filter((it) => !it.upTo)} /> is accounted for yet.
          </>
        )}
      </Notice>
    </section>
  );
}
