import { useState } from "react";
import { useNames } from "@/components/api/names";
import { usePerson } from "@/components/api/person";
import { ButtonLink } from "@/components/ui/button";
import { Field, Input } from "@/components/ui/forms/field";
import { Code } from "@/components/ui/text/code";
import { Command, plainName, Step, Steps } from "./steps";

const EXAMPLE = { agent: "support", tool: "issue_refund" };

const typescript = (tool: string) => `import { Countersign } from "countersign/sdk";

const guarded = new Countersign().guard(${JSON.stringify(tool)}, async (args) => {
  // Call your real tool here.
  return { done: true };
});

console.log((await guarded({ order_id: "A1", amount: 120 })).message);`;

const python = (tool: string) => `from countersign import guard


@guard(${JSON.stringify(tool)})
def guarded(order_id: str, amount: float):
    # Call your real tool here.
    return {"done": True}


print(guarded("A1", 120).message)`;

const LANGUAGES = {
  typescript: { code: typescript, file: "agent.mjs", program: "node", Install: InstallSdk },
  python: { code: python, file: "agent.py", program: "python3", Install: InstallPython },
};

function InstallSdk() {
  return (
    <p>
      The SDK is not on a registry. Run <code>npm run pack:sdk</code> in Countersign&apos;s folder,
      then <code>npm install</code> the file that it names in the agent&apos;s project.
    </p>
  );
}

function InstallPython() {
  return (
    <>
      <p>The client is one file with no dependencies. Save it beside the agent.</p>
      <Command>{`curl -fsSO ${location.origin}/countersign.py`}</Command>
    </>
  );
}

export function OwnTool({
  hasPolicy,
  language,
}: {
  hasPolicy: boolean;
  language: keyof typeof LANGUAGES;
}) {
  const [names, setNames] = useState(EXAMPLE);
  const agent = names.agent || EXAMPLE.agent;
  const known = useNames().data;
  const isAdmin = usePerson().role === "admin";
  const tool = (hasPolicy && known?.tools[0]) || names.tool || EXAMPLE.tool;
  const { code, file, program, Install } = LANGUAGES[language];
  const nameField = (name: keyof typeof EXAMPLE, label: string) => (
    <Field label={label}>
      <Input
        className="font-mono"
        value={names[name]}
        onChange={(event) => setNames({ ...names, [name]: plainName(event.target.value) })}
      />
    </Field>
  );
  return (
    <Steps>
      {hasPolicy ? (
        <Step title="Give an agent a key">
          <p>
            A policy is published. Each agent that it names needs a key
            {isAdmin ? "" : " from an admin"}.
          </p>
          {isAdmin && (
            <ButtonLink href="/settings?tab=keys" className="self-start">
              Create a key
            </ButtonLink>
          )}
        </Step>
      ) : (
        <Step title="Name an agent and one of its tools">
          <div className="grid grid-cols-2 gap-3">
            {nameField("agent", "Agent")}
            {nameField("tool", "Tool")}
          </div>
          <p>
            Run this in the folder where the server was started. It publishes a starter policy and
            prints the agent&apos;s key.
          </p>
          <Command>{`npx countersign init --agent ${agent} --tool ${tool}`}</Command>
        </Step>
      )}
      <Step title="Guard the tool">
        <Install />
        <p>
          Save this as <code>{file}</code>.
        </p>
        <Code label="the code" text={code(tool)} />
      </Step>
      <Step title="Call it, and approve it here">
        <p>
          Run it with the key in <code>COUNTERSIGN_KEY</code>. This page changes as soon as the call
          arrives, and the tool runs only once the gate has granted it.
        </p>
        <Command>{`COUNTERSIGN_URL=${location.origin} ${program} ${file}`}</Command>
      </Step>
    </Steps>
  );
}
