import { existsSync, writeFileSync } from "node:fs";
import { COMMAND_LINE } from "../../contract/people/roles";
import { policyForTool, policyToObserve } from "../../policy/drafts/first-policy";
import { createKey } from "../../server/access/keys";
import { publishPolicy, readPolicyState } from "../../server/policy/versions";
import { unlessRefused } from "../checked";
import { withServices } from "../with-services";
import { validDraft } from "./draft";

const FILE = "countersign.yaml";

export async function start(options: { agent: string; tool?: string; observe?: boolean }) {
  const { agent, tool, observe } = options;
  if (tool === undefined && !observe) throw new Error("Give --tool NAME, or --observe, or both.");
  const source = validDraft(
    tool === undefined ? policyToObserve(agent) : policyForTool(agent, tool, observe),
  );
  const addition = observe ? `${agent} with "mode: observe"` : tool;
  const byHand = `Add ${addition} to it, then make a key with: countersign key create --agent ${agent}`;
  if (existsSync(FILE)) {
    throw new Error(
      `${FILE} already exists; publish it with: countersign policy apply ${FILE}\n${byHand}`,
    );
  }

  await withServices(async (services) => {
    const { active } = await readPolicyState(services);
    if (active) {
      throw new Error(
        `This store already has a policy (version ${active.version}), which init will not replace.\n${byHand}`,
      );
    }
    writeFileSync(FILE, source, { flag: "wx" });
    unlessRefused(await publishPolicy(services, { source, baseVersion: null }, COMMAND_LINE));
    const { key } = await createKey(services, { kind: "agent", name: agent }, COMMAND_LINE);
    console.log(instructions(services.publicUrl, key, tool ?? "your_tool"));
    if (observe) console.log(observing(services.publicUrl, agent));
  });
}

const observing = (url: string, agent: string) => `
${agent} is only observed: wrap all its tools, and every call will run. To have them run even while
the gate is down, give each guard { whenUnreachable: "run" }. What enforcing would have done is at:

  ${url}/observing?${new URLSearchParams({ agent })}`;

const instructions = (url: string, key: string, tool: string) => `Wrote ${FILE} and published it.

Give the agent these. The key is shown only this once.

  export COUNTERSIGN_URL=${url}
  export COUNTERSIGN_KEY=${key}

Install the SDK, which is not on a registry. The first command prints the file for the second:

  npm run pack:sdk                              # in a clone of Countersign
  npm install PATH/countersign-sdk-VERSION.tgz  # in the agent's project

For Python, save ${url}/countersign.py beside the agent instead.

Then wrap the tool:

  import { Countersign } from "countersign/sdk";

  const gate = new Countersign();
  const guarded = gate.guard(${JSON.stringify(tool)}, async (args) => {
    // Call your real tool here.
    return { done: true };
  });

  console.log(await guarded({ order_id: "A1", amount: 120 }));

If the gate is not running yet, start it here with: countersign serve`;
