import { Link } from "@/components/ui/link";
import { ErrorNotice } from "@/components/ui/notice";
import { SafeText } from "@/components/ui/text/safe-text";
import { Time } from "@/components/ui/text/time";
import type { useRestoreChecks } from "./queries";

export const Restored = ({ to }: { to: string }) => (
  <>
    <strong>The store was restored, so everything is halted.</strong> Its last change was{" "}
    <Time at={to} />. What came after is forgotten, and may be missing from any page.
  </>
);

interface RestoreChecksProps {
  checks: ReturnType<typeof useRestoreChecks>;
  onLeave: () => void;
}

export function RestoreChecks({ checks: { data, error }, onLeave }: RestoreChecksProps) {
  if (!data) return error ? <ErrorNotice error={error} /> : <p className="text-muted">Loading…</p>;
  return (
    <>
      <div
        role="group"
        aria-label="What the restore may have brought back"
        className="card divide-y"
      >
        {data.map(({ title, advice, items, path }) => (
          <section key={title} className="px-3 py-2 wrap-anywhere">
            <h3 className="font-medium">
              <Link href={path} className="link" onClick={onLeave}>
                {title}
              </Link>
            </h3>
            <p className="text-muted">{advice}</p>
            <ul className="list-disc pl-5 empty:hidden">
              {items.map((item, index) => (
                <li key={index}>
                  <SafeText text={item} />
                </li>
              ))}
            </ul>
          </section>
        ))}
      </div>
      <label className="flex items-center gap-2">
        <input type="checkbox" required />I have looked these over
      </label>
    </>
  );
}
