// What no restored store can know, and so is put to whoever lifts its halt.
import type { RestoreCheck } from "../../contract/console/restore";
import { hasBudget } from "../../policy/tools/budgets";
import { listKeys } from "../access/keys.store";
import { listPeople } from "../access/people.store";
import { documentOf } from "../policy/sources";
import { readPolicyState } from "../policy/versions";
import type { Context } from "../runtime/context";
import { withCases } from "../../policy/tools/with-cases";

export async function restoreChecks(context: Context): Promise<RestoreCheck[]> {
  const { db } = context.store;
  const { active, canary } = await readPolicyState(context);
  const versions = [active, canary].filter((version) => version !== null);
  const keys = (await listKeys(db)).filter(({ revokedAt }) => !revokedAt);
  const budgeted = (await Promise.all(versions.map(({ source }) => documentOf(source))))
    .flatMap(({ tools = {} }) => Object.entries(tools))
    .flatMap(([tool, own]) => (withCases(own).some(hasBudget) ? tool : []));
  const budgets = {
    title: "Budgets",
    advice:
      "What was spent since can be spent again. Lower a budget, or halt its tool, if that is too much.",
    items: [...new Set(budgeted)],
    path: "/policy",
  };
  return [
    {
      title: "Calls proposed since",
      advice:
        "The store does not know their keys. A write proposed during this halt needs a person, but a later one counts as new. So let agents resume their work first.",
      items: [],
      path: "/running",
    },
    {
      title: "Keys",
      advice: "Revoke again any that was revoked since.",
      items: keys.map(({ kind, name, ending }) => `${kind} ${name}, ending ${ending}`),
      path: "/settings?tab=keys",
    },
    {
      title: "People",
      advice:
        "Roles, groups, passwords and second factors are as they were. Remove again anyone who has left.",
      items: (await listPeople(db)).map(({ email, role, groups }) =>
        [email, role, ...groups].join(", "),
      ),
      path: "/settings",
    },
    {
      title: "Policy",
      advice: "Publish again any later version.",
      items: versions.map(
        ({ version, author, createdAt }) => `Version ${version}, by ${author} at ${createdAt}`,
      ),
      path: "/policy",
    },
    ...(budgeted.length > 0 ? [budgets] : []),
    {
      title: "Halts, erasures, undos and channels",
      advice:
        "Those since are forgotten. Halt, erase and remove channels again, and look at the destination before you undo anything.",
      items: [],
      path: "/actions",
    },
  ];
}
