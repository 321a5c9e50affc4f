import { TitleLink } from "@/components/ui/link";
import { formatCount } from "@/components/ui/text/format";
import { SafeText } from "@/components/ui/text/safe-text";
import type { ReplayGroup } from "@/lib/contract/policy/policy";

interface GroupProps {
  group: ReplayGroup;
  heading: string;
  /** Fewer calls would meet a control, which deserves the closest look. */
  loosens?: boolean;
}

export function Group({ group: { count, actions }, heading, loosens }: GroupProps) {
  return (
    <details className="card overflow-hidden">
      <summary
        className={`px-3 py-2 font-medium -outline-offset-2 ${loosens ? "bg-waiting-soft text-waiting" : ""}`}
      >
        {heading}
      </summary>
      <ul className="max-h-72 divide-y overflow-y-auto border-t">
        {actions.map(({ id, title, agent, detail }) => (
          <li key={id} className="px-3 py-2 wrap-anywhere">
            <TitleLink id={id} title={title} />
            <p className="text-xs text-muted">
              <SafeText text={detail ? `${agent} · ${detail}` : agent} />
            </p>
          </li>
        ))}
        {count > actions.length && (
          <li className="px-3 py-2 text-muted">
            and {formatCount(count - actions.length)} earlier
          </li>
        )}
      </ul>
    </details>
  );
}
