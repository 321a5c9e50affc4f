"use client";
import { CouldNotLoad } from "@/components/ui/empty";

export default function PageError({ error, reset }: { error: Error; reset: () => void }) {
  return <CouldNotLoad error={error} onRetry={reset} />;
}
