import { readFileSync } from "node:fs";
import type { Process } from "../../support/processes";

/** Resident megabytes, now and at most, as Linux counts them. Null on other systems. */
export function memoryOf({ child }: Process): { now: number; peak: number } | null {
  if (process.platform !== "linux") return null;
  const status = readFileSync(`/proc/${child.pid}/status`, "utf8");
  const megabytes = (field: string) =>
    (Number(new RegExp(`${field}:\\s*(\\d+) kB`).exec(status)?.[1]) * 1024) / 1e6;
  return { now: megabytes("VmRSS"), peak: megabytes("VmHWM") };
}
