import { Command } from "commander";
import { COMMAND_LINE } from "../contract/people/roles";
import type { NewKey } from "../contract/people/access";
import { checked, unlessRefused } from "./checked";
import { withServices } from "./with-services";

const KINDS = ["agent", "observer", "gateway", "token"] as const;

export const keyCommand = new Command("key").description(
  "manage the keys of agents, observers and gateways, and the tokens of pipelines",
);

keyCommand
  .command("create")
  .description("make a key and print it, this once")
  .option("--agent <name>", "for an agent")
  .option("--via <gateway>", "an agent's key that works only through this gateway")
  .option("--for <email>", "an agent's key that acts for this person, and ends with their account")
  .option("--observer <name>", "for an observer, which posts evidence")
  .option("--gateway <name>", "for a gateway, which runs MCP tools for agents")
  .option("--token <name>", "for a pipeline, which runs the policy and audit commands")
  .option("--can <list>", "what a token can do: policy:write,actions:read,audit:read")
  .action(async (options: Partial<Record<NewKey["kind"] | "can" | "via" | "for", string>>) => {
    const [kind, second] = KINDS.filter((it) => it in options);
    if (!kind || second)
      throw new Error(
        "Say whose key it is: --agent NAME or --observer NAME, or else --gateway NAME or --token NAME.",
      );
    const { newKeySchema } = await import("../contract/people/access");
    const { createKey } = await import("../server/access/keys");
    const details = checked(newKeySchema, {
      kind,
      name: options[kind],
      via: options.via,
      for: options.for,
      can: options.can?.split(/[\s,]+/).filter(Boolean),
    });
    const { key } = unlessRefused(
      await withServices((services) => createKey(services, details, COMMAND_LINE)),
    );
    console.log(key);
  });

keyCommand
  .command("list")
  .description(
    "list keys: id, kind, name, ending, state, and what a token can or an agent's gateway and person, with tabs between",
  )
  .action(async () => {
    const { isLive } = await import("../contract/people/access");
    const { listKeys } = await import("../server/access/keys.store");
    for (const key of await withServices(({ store }) => listKeys(store.db))) {
      const state = key.revokedAt ? "revoked" : isLive(key, Date.now()) ? "active" : "expired";
      const reach = key.can?.join() ?? (key.via ? `via ${key.via}` : []);
      console.log(
        [key.id, key.kind, key.name, key.ending, state, reach, key.for ? `for ${key.for}` : []]
          .flat()
          .join("\t"),
      );
    }
  });

keyCommand
  .command("revoke")
  .description("revoke a key; running servers refuse it within a second")
  .argument("<id>", "the key's id, from `key list`")
  .action(async (id: string) => {
    const { revokeKey } = await import("../server/access/keys");
    const { kind, name } = unlessRefused(
      await withServices((services) => revokeKey(services, id, COMMAND_LINE)),
    );
    console.log(`Revoked ${id}, a key of the ${kind} ${name}.`);
  });
