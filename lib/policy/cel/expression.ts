import { isCelError, parse, plan, type CelValue } from "@bufbuild/cel";
import { evaluated, failed } from "../evaluated";
import type { Evaluated } from "../policy";
import { policyEnv } from "./functions";
import { resetMeter } from "./meter";
import { referencesOf, type Reference } from "./references";
import { childrenOf, harden, type Expr } from "./tree";
import { bind, checkReference, type Scope, type Variable } from "./variables";

const LONGEST = 10_000;
const COMPARISONS = new Set([
  ...["@equals", "@differs", "@within", "_<_", "_<=_", "_>_", "_>=_"],
  ...["contains", "startsWith", "endsWith", "matches"],
]);

export interface Expression {
  source: string;
  /** With a `field`, taking the whole variable counts as reading it. */
  reads(variable: Variable, field?: string): boolean;
  /** `as` converts the value, and throws if it is of the wrong type. */
  evaluate<T>(scope: Scope, as: (value: CelValue) => T): Evaluated<T>;
  /** The two sides, if the expression is a comparison. */
  sides(): Expression[];
}

export function compileExpression(
  source: string,
  visible: readonly Variable[],
): Evaluated<Expression> {
  if (source.length > LONGEST) return failed(`an expression may be ${LONGEST} characters at most`);
  try {
    const tree = parse(source).expr;
    for (const reference of referencesOf(tree)) {
      const objection = checkReference(reference, visible);
      if (objection) return failed(objection);
    }
    harden(tree);
    return evaluated(planned(source, tree));
  } catch (error) {
    return failed(explainRefusal(source, error as Error));
  }
}

function planned(source: string, tree: Expr): Expression {
  const run = plan(policyEnv, tree);
  const references: Reference[] = referencesOf(tree);
  const variables = [...new Set(references.map(({ variable }) => variable as Variable))];
  return {
    source,
    reads: (variable, field) =>
      references.some(
        (read) => read.variable === variable && (!field || (read.field ?? field) === field),
      ),
    evaluate(scope, as) {
      resetMeter();
      try {
        const value = run(bind(variables, scope));
        return isCelError(value) ? failure(source, value) : evaluated(as(value));
      } catch (error) {
        return failure(source, error as Error);
      }
    },
    sides() {
      const compares =
        tree.exprKind.case === "callExpr" && COMPARISONS.has(tree.exprKind.value.function);
      return compares ? childrenOf(tree).map((side) => planned(source, side)) : [];
    },
  };
}

function failure(source: string, { message }: Error): Evaluated<never> {
  const cause = message
    .slice(0, 200)
    .replace(/^field not found: (.*)/s, '"$1" is missing')
    .replace(/^found no matching overload for '_?(.+?)_?' applied to '(.*)'/, "$1 cannot take $2")
    .replaceAll("null_type", "null");
  return failed(`${cause.toWellFormed()}, in ${source}`);
}

function explainRefusal(source: string, error: Error): string {
  if (error instanceof RangeError) return "the expression is nested too deeply";
  if (!("location" in error)) return error.message;
  const { offset } = (error.location as { start: { offset: number } }).start;
  const rest = source.slice(offset, offset + 30).trim();
  return `cannot read the expression ${rest ? `from "${rest}" on` : "to its end"}: ${source.slice(0, 200)}`;
}
