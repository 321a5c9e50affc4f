// What a statement would do to a table's rows, and how the rows found afterwards compare with that.

/** Each column's value as PostgreSQL writes it, so that no digit is lost. */
export type Cells = Record<string, string | null>;

export interface RowChange {
  /** Null for a row that is added. */
  before: Cells | null;
  /** Null for a row that is deleted. It lacks each column whose value cannot be predicted. */
  after: Cells | null;
}

export const UNLISTED = {
  too_many: "there are more than 1,000 rows",
  too_large: "the rows are larger than 1 MiB",
  no_key: "the rows have no key that is known beforehand",
} as const;

/** The body of `target.rows`. */
export interface RowsPreview {
  verb: "insert" | "update" | "delete";
  /** With its schema, and quoted where SQL needs that. */
  table: string;
  count: number;
  columns: { name: string; type: string }[];
  /** The columns by which a row is found again. */
  key: string[];
  /** The columns that the statement gives a value. */
  assigned: string[];
  /** Empty if `unlisted` says why there is only a count. */
  rows: RowChange[];
  unlisted: keyof typeof UNLISTED | null;
  /** The triggers and rules that the statement sets off. */
  triggers: string[];
  /** The other rows that foreign keys change. A preview from before 0.3.0 has no count of them. */
  cascades: { table: string; does: "delete" | "update"; count?: number }[];
}

export interface RowFinding extends RowChange {
  found: Cells | null;
  stands: "predicted" | "before" | "differs";
  /** The columns of `found` that are not as predicted. */
  unmet: string[];
}

/** Undefined if the row lacks the column, whatever that is called. */
export const cellOf = (cells: Cells | null, column: string): string | null | undefined =>
  cells && Object.hasOwn(cells, column) ? cells[column] : undefined;

export const keyOf = (key: string[], cells: Cells): string =>
  JSON.stringify(key.map((column) => cellOf(cells, column)));

/** Holds each predicted row against the rows that now have its old key or its new one. */
export function compareRows(preview: RowsPreview, now: Cells[]): RowFinding[] {
  const { key, rows, assigned, triggers } = preview;
  const byKey = new Map(now.map((cells) => [keyOf(key, cells), cells]));
  const at = (cells: Cells | null) => (cells && byKey.get(keyOf(key, cells))) ?? null;
  const filled = new Set(rows.map(({ after }) => at(after)));
  const all = preview.columns.map(({ name }) => name);
  // A trigger may write to any other column, as one that keeps `updated_at` does.
  const compared = triggers.length > 0 ? assigned : all;
  const differing = (columns: string[], expected: Cells, found: Cells) =>
    columns.filter((it) => Object.hasOwn(expected, it) && expected[it] !== cellOf(found, it));

  return rows.map(({ before, after }) => {
    const [old, made] = [at(before), at(after)];
    const untouched = before ? old !== null && differing(all, before, old).length === 0 : !made;
    const found = made ?? old;
    const unmet = after && found ? differing(made ? compared : all, after, found) : [];
    const leftBehind = old !== null && !filled.has(old);
    // If a value such as now() was to change, a row that has kept all that was set shows no write.
    const kept = before && found && differing(assigned, before, found).length === 0;
    const unwritten = kept && after && assigned.some((it) => !Object.hasOwn(after, it));
    const predicted = (!after || made) && unmet.length === 0 && !leftBehind && !unwritten;
    const stands = predicted ? "predicted" : untouched ? "before" : "differs";
    return { before, after, found, stands, unmet };
  });
}
