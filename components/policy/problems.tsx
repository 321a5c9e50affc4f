import { CircleCheck, CircleX, TriangleAlert } from "lucide-react";
import { SafeText } from "@/components/ui/text/safe-text";
import type { PolicyCheck } from "@/lib/contract/policy/policy";

const WARNING = { Icon: TriangleAlert, label: "Warning", colour: "text-waiting" };
const ERROR = { Icon: CircleX, label: "Error", colour: "text-stopped" };

export function Problems({
  check,
  onPick,
}: {
  check: PolicyCheck;
  onPick: (line: number) => void;
}) {
  const isValid = check.problems.length === 0;
  const found = isValid ? check.warnings : check.problems;
  if (found.length === 0) {
    return (
      <p className="flex items-center gap-2 text-muted">
        <CircleCheck className="size-4" /> No errors or warnings.
      </p>
    );
  }
  const { Icon, label, colour } = isValid ? WARNING : ERROR;
  return (
    <ul className="card max-h-72 divide-y overflow-y-auto">
      {found.map(({ line, message }) => (
        <li key={`${line} ${message}`}>
          <button
            type="button"
            onClick={() => onPick(line)}
            className="flex w-full gap-2 px-3 py-2 text-left -outline-offset-2 hover:bg-sunken"
          >
            <Icon role="img" aria-label={label} className={`mt-0.5 size-4 shrink-0 ${colour}`} />
            <span className="min-w-0 wrap-anywhere">
              <span className="font-medium">Line {line}:</span> <SafeText text={message} />
            </span>
          </button>
        </li>
      ))}
    </ul>
  );
}
