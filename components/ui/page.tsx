import type { ReactNode } from "react";

interface PageProps {
  title: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

export function PageHeader({ title, description, actions }: Omit<PageProps, "children">) {
  return (
    <header className="flex flex-wrap items-center justify-between gap-x-4 gap-y-2">
      <div className="min-w-0">
        <h1 className="text-lg font-semibold tracking-tight wrap-anywhere">{title}</h1>
        {description && <div className="text-muted">{description}</div>}
      </div>
      {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
    </header>
  );
}

/** A page's margins and header. */
export function Page({ children, ...header }: PageProps) {
  return (
    <div className="mx-auto flex w-full max-w-[100rem] flex-col gap-4 p-4 md:px-6 md:py-5">
      <PageHeader {...header} />
      {children}
    </div>
  );
}

/** A titled part of a page. */
export function Section({ title, description, actions, children }: PageProps & { title: string }) {
  return (
    <section aria-label={title} className="flex min-w-0 flex-col gap-2">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <h2 className="font-semibold">{title}</h2>
        {description && <p className="text-xs text-muted">{description}</p>}
        {actions && <div className="ml-auto flex items-center gap-1">{actions}</div>}
      </div>
      {children}
    </section>
  );
}
