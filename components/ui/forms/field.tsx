import { clsx } from "clsx";
import type { ComponentProps, ReactNode } from "react";

// Below 16 px, Safari on a phone zooms in on whichever field has the focus.
const CONTROL =
  "min-w-0 rounded-md border border-line-strong bg-surface px-2.5 text-[16px] font-normal text-ink placeholder:text-muted disabled:opacity-50 aria-invalid:border-stopped md:text-sm";

export function Input({ className, ...rest }: ComponentProps<"input">) {
  return <input {...rest} className={clsx(CONTROL, "h-10 md:h-8", className)} />;
}

export function Select({ className, ...rest }: ComponentProps<"select">) {
  return <select {...rest} className={clsx(CONTROL, "h-10 md:h-8", className)} />;
}

export function Textarea({ className, ...rest }: ComponentProps<"textarea">) {
  return <textarea rows={3} {...rest} className={clsx(CONTROL, "py-1.5", className)} />;
}

interface FieldProps {
  label: ReactNode;
  hint?: ReactNode;
  error?: string | null;
  children: ReactNode;
}

/** Labels the one control inside it. */
export function Field({ label, hint, error, children }: FieldProps) {
  return (
    <div className="flex min-w-0 flex-col gap-1">
      <label className="flex flex-col gap-1">
        <span className="font-medium">{label}</span>
        {children}
      </label>
      {hint && <p className="text-xs text-muted">{hint}</p>}
      {error && (
        <p role="alert" className="text-xs text-stopped">
          {error}
        </p>
      )}
    </div>
  );
}

/** A checkbox or, with `type="radio"`, a radio button. */
export function Choice({
  label,
  hint,
  ...rest
}: ComponentProps<"input"> & Pick<FieldProps, "label" | "hint">) {
  return (
    <label className="flex cursor-pointer items-start gap-2 py-0.5">
      <input type="checkbox" {...rest} className="mt-0.5 size-4 shrink-0" />
      <span>
        {label}
        {hint && <span className="block text-xs text-muted">{hint}</span>}
      </span>
    </label>
  );
}

export function Choices({
  legend,
  hint,
  children,
}: { legend: string } & Pick<FieldProps, "hint" | "children">) {
  return (
    <fieldset className="min-w-0 wrap-anywhere">
      <legend className="mb-1 font-medium">{legend}</legend>
      {children}
      {hint && <p className="mt-1 text-xs text-muted">{hint}</p>}
    </fieldset>
  );
}
