export function Logo() {
  return (
    <span className="inline-flex items-center gap-2 text-base font-semibold tracking-tight">
      <svg viewBox="0 0 24 24" aria-hidden className="size-5.5">
        <rect width="24" height="24" rx="6" className="fill-accent" />
        <path
          d="m6.5 11 3.5 3.5 7.5-8M6.5 18h11"
          strokeWidth="2"
          strokeLinecap="round"
          strokeLinejoin="round"
          className="fill-none stroke-on-accent"
        />
      </svg>
      Countersign
    </span>
  );
}
