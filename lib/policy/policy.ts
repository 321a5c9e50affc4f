// The shape of a compiled policy: all that the gate knows of one. Durations are milliseconds.
import type { Evidence, Expectation } from "../contract/actions/evidence";
import type { Impact } from "../contract/actions/impact";
import type { Json, JsonObject } from "../contract/values/json";
import type { View } from "../contract/actions/views";
import type { RunReader, RunValue } from "./run/reader";
import type { Declared } from "./shell/declared";

export interface Failed {
  ok: false;
  cause: string;
  /** What is wrong with one of the call's arguments, if that is why: `"amount" is missing`. */
  readonly argument?: string | null;
}

export type Evaluated<T> = { ok: true; value: T } | Failed;

/** What an agent asks to do, as expressions see it. */
export interface Call {
  agent: string;
  onBehalfOf: string | null;
  tool: string;
  args: JsonObject;
  /** Expressions see an empty one if the agent gave none. */
  context?: JsonObject;
  now: number;
  target: Evidence | null;
  /** Its run, if it has one. No expression sees this. */
  traceId?: string;
  /** Left out if it names no run, or policy reads none. */
  run?: RunReader;
  /** What has been marked as sensitive in its action so far. No expression sees this. */
  sensitive?: string[];
}

/** What expressions under `verify`, `undo` and `failedWhen` see besides. An absent name fails to evaluate. */
export interface AttemptedCall extends Call {
  /** The envelope. */
  action: JsonObject;
  evidence?: Evidence;
  result?: Json;
  error?: Json;
  predicted?: string;
}

export type Source =
  | { kind: "http"; read: HttpRead }
  | { kind: "sql"; read: SqlRead }
  | { kind: "rows"; read: RowsRead }
  | { kind: "observer"; name: string }
  | { kind: "mcp"; read: McpRead }
  | { kind: "executor" };

/** Looks up `${secret.X}`, so that only the code that sends a request ever holds one. */
export type SecretLookup = (name: string) => string | undefined;

/** A setting of a connection, whose value may be a secret. */
export type Setting = (secret: SecretLookup) => Evaluated<string>;

export interface HttpConnection {
  kind: "http";
  name: string;
  url: Setting;
  headers: (secret: SecretLookup) => Evaluated<Record<string, string>>;
  oauth: (Record<"tokenUrl" | "clientId" | "clientSecret", Setting> & { scope?: string }) | null;
}

export interface SqlConnection {
  kind: "postgresql" | "sqlite";
  name: string;
  /** A connection string, or a file's path. */
  address: Setting;
}

export type Connection = HttpConnection | SqlConnection;

interface AnyRead {
  /** What is read, as people are shown it. It differs wherever the request does, and holds no secret. */
  url(scope: Call | AttemptedCall): Evaluated<string>;
  /** Its template, as written. */
  source: string;
  needsResult: boolean;
  /** Whether `action.id` helps to say what is read. */
  namesAction: boolean;
}

export interface HttpRead extends AnyRead {
  kind: "http";
  connection: HttpConnection | null;
  /** With no connection, `path` is the whole URL. With a `body`, it is a POST. */
  request(scope: Call | AttemptedCall): Evaluated<{ path: string; body: string | null }>;
  /** Like `path`: what must be found, for a 404 to say anything. */
  parent: ((scope: Call | AttemptedCall) => Evaluated<string>) | null;
  headers(scope: Call | AttemptedCall, secret: SecretLookup): Evaluated<Record<string, string>>;
}

export interface SqlRead extends AnyRead {
  kind: "sql";
  connection: SqlConnection;
  query: string;
  params: (scope: Call | AttemptedCall) => Evaluated<Json[]>;
}

/** The rows that a statement would touch. As evidence, it is the same rows read again. */
export interface RowsRead extends AnyRead {
  kind: "rows";
  connection: SqlConnection;
  statement(call: Call): Evaluated<string>;
  /** The database role that runs it, if policy says. */
  role: string | null;
}

/** A call of a read tool, which the gateway that ran the attempt makes. */
export interface McpRead extends AnyRead {
  kind: "mcp";
  tool: string;
  args(scope: Call | AttemptedCall): Evaluated<JsonObject>;
}

/** What the gate itself reads. */
export type Read = HttpRead | SqlRead | RowsRead;

export type NextPage = Record<string, string> | true | null;

export interface List {
  /** This action's records on one page. */
  find(scope: AttemptedCall): Evaluated<Json[]>;
  /** The next page's parameters, true for the page that the `Link` header names, or null to stop. */
  next(scope: AttemptedCall): Evaluated<NextPage>;
}

export interface Verify {
  source: Source;
  /** One entry for each `expect` line, or each part that it joins with `&&`; none if there are no lines. */
  expect(scope: AttemptedCall): Expectation[];
  /** The SHA-256 of the text that it works out from the answer before the grant. */
  predict: ((scope: AttemptedCall) => Evaluated<string>) | null;
  /** Null where the default applies. An expression that fails is not true. */
  absent: ((scope: AttemptedCall) => boolean) | null;
  list: List | null;
  pending: ((scope: AttemptedCall) => Evaluated<boolean>) | null;
  failed: ((scope: AttemptedCall) => Evaluated<boolean>) | null;
  authoritative: boolean;
  within: number;
  pendingFor: number;
  /** Zero if nothing is read after `verified`. */
  recheckFor: number;
  /** Whether the read names `action.id`, or `find` or an `expect` line holds the evidence against it. */
  usesActionId: boolean;
  /** Whether the read or `find` picks the record by the tool's reply. */
  usesReply: boolean;
  /** Whether the source is read before a grant too, since only a change in it can prove anything. */
  readsBefore: boolean;
  /** Whether the tool's target is the very same read, and so serves for that. */
  isTargetsRead: boolean;
  /** Whether an `expect` line looks at what the answer holds, and not only at its status. */
  judgesContent: boolean;
  /** Whether `expect` or `absent` reads `evidence.body`. */
  readsBody: boolean;
  /** Whether `expect` reads `target`, whose values an agent must not be shown. */
  readsTarget: boolean;
}

export interface Target {
  read: Read;
  /** The `watch` values by their source text, or null if the whole body is bound. */
  watch: ((call: Call) => Evaluated<JsonObject>) | null;
}

export interface ApprovalTerms {
  /** Groups. None means anyone who may review. */
  reviewers: string[];
  quorum: number;
  validFor: number;
  selfApproval: boolean;
  /** Whether the person in `onBehalfOf` must approve. */
  requester?: boolean;
  /** Whether the call is shown, and may be decided, in Slack. */
  chat?: boolean;
  /** Whether the call may be answered at its agent's own prompt. */
  terminal?: boolean;
  /** How long before the deadline to remind. Null means when a quarter of the time is left. */
  remind: number | null;
  /** After this long awaiting approval, these groups may review too. */
  escalate: { after: number; to: string[] } | null;
  /** What a reviewer may give with an approval. Left out if policy offers none. */
  allowance?: { for: number; calls: number; by?: string; across?: "runs" };
}

export interface Budget {
  max: number;
  per: number | "run";
  /** Set if all the tools that this pattern matches share it. */
  pattern?: string;
  /** Its name under `budgets`, unless it is an entry's own. */
  name?: string;
}

export interface SharedBudget extends Budget {
  name: string;
  /** The names and patterns of the entries that draw on it. */
  tools: string[];
}

/** What a call takes from one budget. */
export interface Spend {
  budget: Budget;
  amount: number;
  /** Which part of it, as JSON text. With `per: run`, a list of the run and any value of `by`. */
  by: string | null;
}

export interface Limits {
  deadline: number;
  attemptTimeout: number;
  maxAttempts: number;
  idempotent: boolean;
  concurrency: number | null;
  /** The entry's own. */
  budget: (Budget & { per: number }) | null;
}

export interface ToolEntry {
  impact: Impact;
  approval: ApprovalTerms;
  /** The value of the allowance's `by` as JSON text, or null without one. */
  allowanceBy(call: Call): Evaluated<string | null>;
  allowanceByReads(sensitive: string[]): boolean;
  limits: Limits;
  /** An expression that fails is not true. It is null if it reads a `result` that is absent. */
  failedWhen: ((scope: AttemptedCall) => boolean | null) | null;
  /** The parts of the tool's reply that any expression reads, such as `result.id` or `error`. */
  needs: string[];
  remember: Remember[];
  verify: Verify | "none" | null;
  target: Target | null;
  undo: {
    tool: string;
    args(scope: AttemptedCall): Evaluated<JsonObject>;
    /** The paths of its arguments that are worked out from these sensitive values. */
    carries(sensitive: string[]): string[];
  } | null;
  /** Whether a call may repeat another without a person. */
  repeats: boolean;
  show: View[];
  /** The policy's, by which a command is drawn as its rules read it. */
  programs?: Declared;
  /** Its paths, and those of `resource`, `scopes` and `budget` that are worked out from them. */
  sensitive: string[];
}

/** What policy makes of a call, as far as it could be worked out. */
export interface Classification {
  /** The name of the case that applies, if one does. */
  case: string | null;
  title: string;
  /** The tool's or the case's, or higher if an `ask` rule raised it. */
  impact: Impact;
  resource: string | null;
  scopes: string[];
}

export type Ruling =
  | { kind: "tool_not_allowed" }
  | { kind: "tool_unclassified" }
  | ({ kind: "denied"; rule: string } & Classification)
  | ({ kind: "unknown" } & Omit<Failed, "ok"> & Classification)
  | ({
      kind: "permitted";
      /** The required scopes that the agent does not hold. */
      missingScopes: string[];
      /** Null if no person is needed. `rule` is null when the impact alone asks for one. With `incomplete`, it is the rule or case that read that list. */
      ask: { rule: string | null; incomplete?: string } | null;
      /** The `allow` rule that spared a person, if one did. */
      allowedBy: string | null;
      spending: Spend[];
    } & Classification);

/** What a call adds to one list of its run. */
export interface Remember {
  list: string;
  /** Its expression. */
  by: string;
  needsResult: boolean;
  values(scope: AttemptedCall): Evaluated<RunValue[]>;
}

export interface WatchScope extends Call {
  since: number;
  evidence?: Evidence;
}

/** What a watch reads, and what it makes of each record. */
export interface Watch {
  name: string;
  read: HttpRead | SqlRead;
  records(scope: WatchScope): Evaluated<Json[]>;
  /** Null if policy does not say. The `Link` header is then followed. */
  next: ((scope: WatchScope) => Evaluated<NextPage>) | null;
  id(record: Json): Evaluated<string>;
  at(record: Json): Evaluated<number>;
  action(record: Json): Evaluated<string | null>;
  /** True if any line holds, though another cannot be evaluated. */
  expected(record: Json): Evaluated<boolean>;
  title(record: Json): string | null;
  /** Names and patterns. */
  tools: string[];
  covers(tool: string): boolean;
  /** The longest that any action can wait between its proposal and its grant. */
  longestWait: number;
  every: number;
  grace: number;
  reviewers: string[];
  visibleTo: string[] | null;
  /** As paths of the arguments that a record becomes. */
  sensitive: string[];
}

export interface Policy {
  /** Whether the tool is on the agent's list. */
  allows(agent: string, tool: string): boolean;
  /** The agents with `mode: observe`. */
  observed: string[];
  /** The groups that see the agent's actions, besides admins. Null if everyone does. */
  visibleTo(agent: string): string[] | null;
  /** The groups whose members may connect to the agent. Null if policy names none. */
  usableBy(agent: string): string[] | null;
  /** An exact name wins, then the longest pattern. With `inCase`, the entry of that case. */
  tool(name: string, inCase?: string | null): ToolEntry | null;
  /** The tool's own entry, and each of its cases'. */
  entries(name: string): ToolEntry[];
  /** The digest of all that the tool's entry says, its cases included. Comments and layout play no part. */
  entryDigest(name: string): string | null;
  /** What must be read before the call is ruled on: the tool's target, or else its case's. */
  target(call: Call): Target | null;
  /** With a null `call.target`, whatever reads `target` cannot be evaluated. */
  rule(call: Call): Ruling;
  /** The same, whatever the agent's list. */
  ruleAsListed(call: Call): Ruling;
  /** The top-level arguments that made the call need approval. */
  askedBy(call: Call): string[];
  /** Whether the call is a read that no rule stops or asks about, whatever the agent's list and scopes. */
  mayReadBack(call: Call): boolean;
  /** The lists that any rule or case reads, and `request` if one reads that. */
  readsOfRun: string[];
  keeps(agent: string): { request: boolean; results: boolean };
  /** Whether it keeps the request, or a tool that the agent may call has a rule or case that reads it. */
  wantsRequest(agent: string): boolean;
  /** Whether rules and budgets take the agent's MCP session for a run. */
  readsSessions(agent: string): boolean;
  connections: Connection[];
  watches: ReadonlyMap<string, Watch>;
  budgets: SharedBudget[];
  /** The tools that any entry names as its undo. */
  undoTools: string[];
  /** The span attributes kept beyond the allow-list. */
  keptAttributes: string[];
  /** How long spans and finished actions are kept. Null keeps them for ever. */
  retention: { spans: number | null; actions: number | null };
}
