// The sources of evidence, and who fetches from each. A new kind does not compile until it is listed here.
import type { EvidenceSource } from "../../contract/actions/action";
import type { Source } from "../policy";

const FETCHED_BY = {
  http: "gate",
  sql: "gate",
  rows: "gate",
  observer: "observer",
  mcp: "gateway",
  executor: "agent",
  none: null,
} as const satisfies Record<EvidenceSource | Source["kind"], string | null>;

type ReadKind = {
  [Kind in Source["kind"]]: (typeof FETCHED_BY)[Kind] extends "gate" ? Kind : never;
}[Source["kind"]];

/** A source that the gate reads itself. Each has a `read`, and a reader on the server. */
type ReadSource = Extract<Source, { kind: ReadKind }>;

export const fetchedBy = (kind: EvidenceSource | null | undefined) => FETCHED_BY[kind ?? "none"];

export const gateReads = (kind: EvidenceSource | null | undefined): boolean =>
  fetchedBy(kind) === "gate";

/** The request that policy spells out for a source, whoever makes it. */
export const readOf = (source: Source | undefined) =>
  source && "read" in source ? source.read : null;

export const isReadSource = (source: Source | undefined): source is ReadSource =>
  gateReads(source?.kind);
