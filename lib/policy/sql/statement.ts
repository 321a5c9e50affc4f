// Judges one statement.
import type { DropStmt, InsertStmt, Node } from "libpg-query";
import { objectionTo } from "./expressions";
import type { Dialect } from "./functions";
import { harmIn, type Level, type Weighed } from "./levels";
import { namesIn, partOf, survey, type Part } from "./tree";

export type SqlKind = "read" | "rows" | "other";

export interface Statement {
  /** In lower case: `select`, `insert`, `update`, `delete`, or else its first word, such as `drop`. */
  verb: string;
  /** Each as it is written, with its schema if it has one. */
  tables: string[];
  /** Whether the statement itself has a WHERE clause. */
  where: boolean;
}

type Verdict = Weighed & { kind: SqlKind };

const other = (reason: string, level: Level = "unknown"): Verdict => ({
  kind: "other",
  level,
  reason,
});
const READS: Verdict = { kind: "read", level: "read", reason: "only reads" };
const NOT_UNDERSTOOD = other("is not a query, or a change to one table's rows");

/** The reason gives the statement's harm first, then why it is `other`. */
function weighed(verdict: Verdict, node: Node): Verdict {
  const harm = verdict.kind === "read" ? undefined : harmIn(node);
  if (!harm) return verdict;
  const addsNothing = verdict.kind === "rows" || verdict === NOT_UNDERSTOOD;
  const reason = addsNothing ? harm.reason : `${harm.reason}, and ${verdict.reason}`;
  return { kind: verdict.kind, level: harm.level, reason };
}

export function readStatement(node: Node, text: string, dialect: Dialect): Statement & Verdict {
  const part = partOf(node);
  const named = survey(node).tables.map(({ schemaname, relname }) => [schemaname, relname]);
  const tables = [...named, ...(part.type === "DropStmt" ? dropped(part.fields) : [])]
    .map((names) => names.filter(Boolean).join("."))
    .map((name) => (dialect === "sqlite" ? name.toLowerCase() : name));
  const verb = /^(Select|Insert|Update|Delete|Merge)Stmt$/.exec(part.type)?.[1];
  return {
    verb: (verb ?? /[a-z]+/i.exec(text)?.[0] ?? "").toLowerCase(),
    tables: [...new Set(tables)],
    where: "whereClause" in part.fields,
    ...weighed(judge(part, dialect), node),
  };
}

const dropped = ({ removeType = "OBJECT_TABLE", objects = [] }: DropStmt) =>
  /TABLE|VIEW/.test(removeType)
    ? objects.map((object) => ("List" in object ? namesIn(object.List.items) : []))
    : [];

function judge(part: Part, dialect: Dialect): Verdict {
  const unless = (objection: string | null, verdict: Verdict): Verdict => {
    const reason = objection ?? objectionTo(survey(part.fields).parts, dialect);
    return reason ? other(reason) : verdict;
  };
  const rows = (level: Level, reason: string): Verdict => ({ kind: "rows", level, reason });
  if (isOfOwnTables(part)) return other("changes the database's own tables", "protected");

  switch (part.type) {
    case "SelectStmt":
      return unless(null, READS);
    case "VariableShowStmt":
      return READS;
    case "ExplainStmt": {
      const { query, options = [] } = part.fields;
      const inner = query ? judge(partOf(query), dialect) : READS;
      const runs = options.some(
        (option) => "DefElem" in option && option.DefElem.defname === "analyze",
      );
      if (inner.kind !== "rows") return inner;
      return runs ? other("runs the write that it explains") : READS;
    }
    case "InsertStmt":
      return unless(
        beyondOneTable(part.fields) ?? beyondValues(part.fields),
        rows("add", "adds rows to one table"),
      );
    case "UpdateStmt":
      return unless(beyondOneTable(part.fields), rows("change", "changes rows of one table"));
    case "DeleteStmt":
      return unless(beyondOneTable(part.fields), rows("delete", "deletes rows of one table"));
    case "TransactionStmt":
      return other("begins or ends a transaction, or part of one", "frame");
    case "CreateStmt":
    case "IndexStmt":
      return other("adds a table or an index", "add");
    default:
      return NOT_UNDERSTOOD;
  }
}

const isOfOwnTables = ({ type, fields }: Part) =>
  (type === "InsertStmt" || type === "UpdateStmt" || type === "DeleteStmt") &&
  /^(pg|sqlite)_/i.test(fields.relation?.relname ?? "");

function beyondOneTable(fields: object): string | null {
  const joins = ["withClause", "fromClause", "usingClause"].some((clause) => clause in fields);
  return joins ? "changes rows by way of other tables" : null;
}

function beyondValues({ selectStmt, onConflictClause }: InsertStmt): string | null {
  if (onConflictClause?.action === "ONCONFLICT_UPDATE") return "may add rows or change them";
  const values = !selectStmt || ("SelectStmt" in selectStmt && selectStmt.SelectStmt.valuesLists);
  return values ? null : "adds whatever a query finds";
}
