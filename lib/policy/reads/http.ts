import type { CelValue } from "@bufbuild/cel";
import { toText } from "../cel/values";
import { evaluated, failed, mapEvaluated } from "../cel/evaluated";
import type { HttpConnection, HttpRead } from "../policy";
import type { FilePlace } from "../file/place";
import { compileTemplate, fill, type Template } from "../cel/template";
import { compileBody } from "./body";
import { compileHeaders } from "./headers";
import type { HttpDocument } from "./schema";

export function compileHttpRead(http: HttpDocument, place: FilePlace): HttpRead {
  const connection = connectionOf(http, place);
  const source = http.url ?? http.path ?? "";
  const compile = http.url ? compileUrl : compilePath;
  const path = compile(source, place.at(http.url ? "url" : "path"));
  const parent = http.parent ? compile(http.parent, place.at("parent")) : null;
  const headers = compileHeaders(http.headers, place.at("headers"));
  if ((http.method === "POST") !== (http.body !== undefined))
    place.report("method: POST and body go together");
  const body = http.body === undefined ? null : compileBody(http.body, place.at("body"));
  const naming = [...path.filter((part) => typeof part !== "string"), ...(body?.expressions ?? [])];

  const request: HttpRead["request"] = (scope) => {
    if (!http.url && !connection) return failed("it has no connection");
    const filled = fill(path, scope, toUrlPart);
    if (!filled.ok) return filled;
    const text = body ? body.fill(scope) : evaluated<string | null>(null);
    return mapEvaluated<string | null, { path: string; body: string | null }>(text, (body) => ({
      path: filled.value,
      body,
    }));
  };
  const prefix = connection ? `${connection.name}:` : "";
  return {
    kind: "http",
    connection,
    source: prefix + source,
    needsResult: [...naming, ...headers.expressions].some((part) => part.reads("result")),
    // A header does not say what is read: a request's id is often the action's.
    namesAction: naming.some((part) => part.reads("action", "id")),
    request,
    parent: parent && ((scope) => fill(parent, scope, toUrlPart)),
    url: (scope) =>
      mapEvaluated(request(scope), ({ path, body }) => `${prefix}${path}${body ? ` ${body}` : ""}`),
    headers: headers.fill,
  };
}

function connectionOf(
  { url, connection: name, path }: HttpDocument,
  place: FilePlace,
): HttpConnection | null {
  if (url ? name || path : !name) place.report('http needs "url", or else "connection" and "path"');
  const connection = name && !url ? place.at("connection").connection(name) : undefined;
  if (!connection || connection.kind === "http") return connection ?? null;
  place.at("connection").report(`${name} is a database, which is read with sql`);
  return null;
}

function compileUrl(source: string, place: FilePlace): Template {
  const template = compileTemplate(source, place);
  const [start = ""] = source.split("${", 1);
  const origin = /^https?:\/\/[^/?#\\]+/i.exec(start)?.[0];
  const open = template.length > 1 && (origin === start || /^(https?:\/\/)?$/i.test(start));

  if (open) place.report("a URL's origin must be literal; ${…} may come only in its path or query");
  else if (!origin || !URL.canParse(origin)) place.report("url must start like https://host/");
  else if (origin.includes("@")) place.report("a URL cannot hold a password; use a header");
  else refuseFragment(template, place);
  return template;
}

/** A path must start with "/" or "?", so that no value can change the connection's host. */
function compilePath(source: string, place: FilePlace): Template {
  if (source && !/^[/?]/.test(source)) place.report('a path starts with "/" or "?"');
  const template = compileTemplate(source, place);
  refuseFragment(template, place);
  return template;
}

function refuseFragment(template: Template, place: FilePlace): void {
  if (template.some((part) => typeof part === "string" && part.includes("#")))
    place.report('what follows "#" in a URL is never sent; write %23 for the character');
}

function toUrlPart(value: CelValue): string {
  const text = toText(value);
  if (/^\.{0,2}$/.test(text)) throw new Error('an empty value, "." or ".." cannot go into a URL');
  return encodeURIComponent(text);
}
