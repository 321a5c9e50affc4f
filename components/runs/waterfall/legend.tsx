import { clsx } from "clsx";
import { PHASES } from "./looks";

export const Legend = () => (
  <ul
    aria-label="An action's phases"
    className="flex flex-wrap gap-x-4 border-t px-3 py-1.5 text-xs text-muted *:flex *:items-center *:gap-1.5"
  >
    {Object.values(PHASES).map(({ label, fill }) => (
      <li key={label}>
        <span className={clsx("h-2 w-3", fill)} />
        {label}
      </li>
    ))}
    <li>
      <span className="size-1.5 rotate-45 bg-ink" />A person’s decision
    </li>
  </ul>
);
