// Tells a failure that the call's arguments caused from one that lies in the policy.
import type { Expression } from "./expression";
import { kindOf } from "./values";
import type { Scope } from "./variables";

const NUMERIC = new Set(["_<_", "_<=_", "_>_", "_>=_", "_-_", "_*_", "_/_", "_%_", "-_"]);
const SYMMETRIC = new Set(["@equals", "@differs", "_+_"]);

/** `amount` for `args.amount`, or null if the expression is not an argument as it stands. */
function argumentOf({ path }: Expression): string | null {
  return path?.[0] === "args" && path.length > 1 ? `"${path.slice(1).join(".")}"` : null;
}

function kindIn(expression: Expression, scope: Scope): string | null {
  const kind = expression.evaluate(scope, kindOf);
  return kind.ok ? kind.value : null;
}

/** Such as `"amount" is missing`, for an expression that failed. Null if no argument is to blame. */
export function faultyArgument(failed: Expression, scope: Scope, cause: string): string | null {
  const name = argumentOf(failed);
  if (name !== null && kindIn(failed, scope) !== null) return `${name} cannot be used (${cause})`;
  if (name !== null) return `${name} is missing`;

  const operands = evaluatedOperands(failed, scope);
  const inner = operands.find((operand) => kindIn(operand, scope) === null);
  if (inner) return faultyArgument(inner, scope, cause);
  return operands.map((operand) => misfit(failed, operand, scope, cause)).find(Boolean) ?? null;
}

/** The branch that a condition did not take caused nothing. */
function evaluatedOperands(expression: Expression, scope: Scope): Expression[] {
  const operands = expression.operands();
  const condition = expression.operator === "_?_:_" && operands[0]?.evaluate(scope, (it) => it);
  if (!condition || !condition.ok || typeof condition.value !== "boolean") return operands;
  return condition.value ? operands.slice(1, 2) : operands.slice(2);
}

/** Every operand has a value, and the operation cannot take them. */
function misfit(whole: Expression, operand: Expression, scope: Scope, cause: string) {
  const name = argumentOf(operand);
  if (name === null) return null;
  const kind = kindIn(operand, scope);
  const other = whole.operands().find((it) => it !== operand);
  const otherKind = other ? kindIn(other, scope) : "a number";
  const operator = whole.operator ?? "";
  const wanted = `${name} is ${kind}, where ${otherKind} is needed`;

  if (NUMERIC.has(operator) && otherKind === "a number") return kind === otherKind ? null : wanted;
  // The target's value could be the one at fault, so do not blame the argument.
  if (whole.reads("target")) return null;
  if (NUMERIC.has(operator) && kind === "a number") return null;
  if (SYMMETRIC.has(operator) && kind !== otherKind) return wanted;
  return `${name} is ${kind}, which cannot be used (${cause})`;
}
