"use client";
import { clsx } from "clsx";
import type { ComponentProps } from "react";
import { Link } from "./link";

const VARIANTS = {
  primary: "border-transparent bg-accent text-on-accent hover:brightness-110",
  secondary: "border-line-strong bg-surface text-ink hover:bg-sunken",
  danger: "border-line-strong bg-surface text-stopped hover:bg-stopped-soft",
  ghost: "border-transparent text-muted hover:bg-sunken hover:text-ink",
};

const SIZES = { sm: "h-7 px-2 text-xs", md: "h-10 px-3 md:h-8" };

interface Appearance {
  variant?: keyof typeof VARIANTS;
  size?: keyof typeof SIZES;
  className?: string;
}

const classesOf = ({ variant = "secondary", size = "md", className }: Appearance) =>
  clsx(
    "inline-flex shrink-0 items-center justify-center gap-1.5 rounded-md border font-medium whitespace-nowrap",
    "disabled:pointer-events-none disabled:opacity-50 [&_svg]:size-3.5",
    VARIANTS[variant],
    SIZES[size],
    className,
  );

type ButtonProps = ComponentProps<"button"> & Appearance & { busy?: boolean; shortcut?: string };

export function Button({
  variant,
  size,
  className,
  busy,
  shortcut,
  children,
  onClick,
  ...rest
}: ButtonProps) {
  // The second click of a double click lands on whatever the first one brought up.
  const decides = variant === "primary" || variant === "danger";
  return (
    <button
      type="button"
      aria-keyshortcuts={shortcut}
      aria-busy={busy}
      {...rest}
      onClick={(event) => (decides && event.detail > 1 ? event.preventDefault() : onClick?.(event))}
      disabled={busy || rest.disabled}
      className={classesOf({ variant, size, className })}
    >
      {children}
      {shortcut && (
        <kbd
          aria-hidden
          className="hidden rounded border border-current/30 px-1 font-sans text-[11px] leading-4 md:inline"
        >
          {shortcut}
        </kbd>
      )}
    </button>
  );
}

export function ButtonLink({
  variant,
  size,
  className,
  ...rest
}: ComponentProps<typeof Link> & Appearance) {
  return <Link {...rest} className={classesOf({ variant, size, className })} />;
}
