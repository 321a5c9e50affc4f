import { clsx } from "clsx";
import { CircleCheck, CircleDashed, CircleMinus, CircleX, Clock } from "lucide-react";
import { CONTROLS, type ActionView } from "@/lib/contract/action";
import { LongText } from "../values/portion";

const STATUSES = {
  passed: { label: "Passed", icon: CircleCheck, colour: "text-good" },
  stopped: { label: "Stopped", icon: CircleX, colour: "text-stopped" },
  waiting: { label: "Waiting", icon: Clock, colour: "text-waiting" },
  waived: { label: "Waived", icon: CircleMinus, colour: "text-muted" },
  not_reached: { label: "Not reached", icon: CircleDashed, colour: "text-muted" },
};

export function Controls({ controls }: { controls: ActionView["controls"] }) {
  return (
    <ol
      aria-label="The four controls"
      className="grid grid-cols-2 gap-px overflow-hidden rounded-lg border bg-line @2xl:grid-cols-4"
    >
      {CONTROLS.map((name) => {
        const { label, icon: Icon, colour } = STATUSES[controls[name].status];
        return (
          <li key={name} className="flex flex-col gap-1 bg-surface p-3">
            <p className="flex flex-wrap items-center justify-between gap-x-2">
              <span className="font-medium capitalize">{name}</span>
              <span className={clsx("flex items-center gap-1 text-xs font-medium", colour)}>
                <Icon className="size-3.5" />
                {label}
              </span>
            </p>
            <p className="text-xs text-muted">
              <LongText text={controls[name].text} first={300} />
            </p>
          </li>
        );
      })}
    </ol>
  );
}
