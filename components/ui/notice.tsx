import { clsx } from "clsx";
import type { ComponentProps, ReactNode } from "react";
import { Button } from "./button";
import { SafeText } from "./text/safe-text";
import { TONES, type Tone } from "./tone";

interface NoticeProps {
  tone?: Tone;
  /** A button or link, at the end of the line. */
  action?: ReactNode;
  role?: "alert" | "status";
  children: ReactNode;
}

export function Notice({ tone = "neutral", action, role, children }: NoticeProps) {
  return (
    <div
      role={role}
      className={clsx(
        "flex flex-wrap items-center gap-x-3 gap-y-2 rounded-md px-3 py-2",
        TONES[tone].soft,
      )}
    >
      <div className="min-w-0 flex-1 basis-56 wrap-anywhere">{children}</div>
      {action}
    </div>
  );
}

interface OutdatedProps {
  /** The button that leads on. */
  label?: string;
  onClick: ComponentProps<typeof Button>["onClick"];
  children: ReactNode;
}

/** Says that what a person is about to decide on has changed since it was drawn. */
export function Outdated({ label = "Take a fresh look", onClick, children }: OutdatedProps) {
  const button = (
    <Button size="sm" onClick={onClick}>
      {label}
    </Button>
  );
  return (
    <Notice tone="waiting" role="alert" action={button}>
      {children}
    </Notice>
  );
}

export function ErrorNotice({ error }: { error: Error | null | undefined }) {
  if (!error) return null;
  return (
    <Notice tone="stopped" role="alert">
      <SafeText text={error.message} />
    </Notice>
  );
}
