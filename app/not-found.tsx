import { Compass } from "lucide-react";
import { ButtonLink } from "@/components/ui/button";

export default function NotFound() {
  return (
    <main className="flex min-h-dvh flex-col items-center justify-center gap-3">
      <Compass className="size-6 text-muted" />
      <h1 className="text-base font-semibold">There is no page at this address</h1>
      <ButtonLink href="/">Go to the overview</ButtonLink>
    </main>
  );
}
