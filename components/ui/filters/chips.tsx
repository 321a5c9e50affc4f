import { X } from "lucide-react";
import { Button } from "../button";
import { SafeText } from "../text/safe-text";
import type { Filters } from "./use-filters";

/** Filters that only a link sets: each shows while it applies, and a click removes it. */
export function Chips({ filters, labels }: { filters: Filters; labels: Record<string, string> }) {
  const values: Record<string, string> = filters.values;
  return Object.entries(labels).map(
    ([name, label]) =>
      values[name] && (
        <Button
          key={name}
          className="max-w-full"
          aria-label={`${label}: remove this filter`}
          onClick={() => filters.set({ [name]: "" })}
        >
          <SafeText className="max-w-80 truncate" text={label} />
          <X />
        </Button>
      ),
  );
}
