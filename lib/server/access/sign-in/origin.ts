import { refuse, type Refusal } from "../../../contract/http/problem";
import { LOOPBACK } from "../../../contract/http/proxy-settings";

/** The origins that count as this server. On loopback, any loopback name does. */
export function ownOrigins(publicUrl: string): string[] {
  const url = new URL(publicUrl);
  if (!LOOPBACK.includes(url.hostname)) return [url.origin];
  return LOOPBACK.map((name) => url.origin.replace(url.hostname, name));
}

/** Refuses a write that another site's page could have made with a person's cookie. */
export function checkOrigin(request: Request, publicUrl: string): Refusal | null {
  if (request.method === "GET" || request.method === "HEAD") return null;
  const origin = request.headers.get("origin");
  if (origin === null) {
    return refuse("forbidden", `A write by cookie needs the header "Origin: ${publicUrl}".`);
  }
  if (ownOrigins(publicUrl).includes(origin)) return null;
  return refuse(
    "forbidden",
    `This request came from ${origin}, but Countersign is at ${publicUrl}. If that is not its address, set COUNTERSIGN_PUBLIC_URL.`,
  );
}
