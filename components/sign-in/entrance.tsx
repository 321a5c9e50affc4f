import type { FormEvent, ReactNode } from "react";
import { Logo } from "@/components/ui/logo";

/** The frame of the pages that come before signing in. */
export function Entrance({ title, children }: { title: string; children: ReactNode }) {
  return (
    <main className="mx-auto flex min-h-dvh w-full max-w-sm flex-col justify-center gap-5 p-4 pb-24">
      <div className="text-center">
        <Logo />
      </div>
      <div className="card flex flex-col gap-4 p-6">
        <h1 className="text-lg font-semibold tracking-tight">{title}</h1>
        {children}
      </div>
    </main>
  );
}

interface FormProps {
  onSubmit: (form: FormData) => void;
  children: ReactNode;
}

export function EntranceForm({ onSubmit, children }: FormProps) {
  function send(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    onSubmit(new FormData(event.currentTarget));
  }
  return (
    <form onSubmit={send} className="flex flex-col gap-3">
      {children}
    </form>
  );
}
