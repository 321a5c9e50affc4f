import { Command, PolicyIsPublished, Step, Steps, useAgent } from "./steps";

const Check = () => (
  <Step title="Check the hook">
    <p>
      Run this in the project. It tries the hook&apos;s key, the gate and the policy, and says what
      to do if one of them does not work.
    </p>
    <Command>countersign status</Command>
  </Step>
);

const Start = () => (
  <Step title="Start your coding agent, and give it a task">
    <p>
      A session that was open before the hook was installed must be started again. This page changes
      as soon as a call arrives.
    </p>
  </Step>
);

export const InstalledHook = () => (
  <Steps>
    <Check />
    <Start />
  </Steps>
);

export function CodingAgent({ hasPolicy }: { hasPolicy: boolean }) {
  const agent = useAgent("coder");
  return (
    <Steps>
      {hasPolicy ? (
        <PolicyIsPublished>
          If it has no entry for <code>Bash</code>, add the starter for coding agents to it.
        </PolicyIsPublished>
      ) : (
        <Step title="Publish the starter policy">
          <p>Run these in the folder where the server was started.</p>
          <Command>
            {`npx countersign policy init --starter coding-agent --agent ${agent} > countersign.yaml\nnpx countersign policy apply countersign.yaml`}
          </Command>
        </Step>
      )}
      <Step title="Make a key, and install the hook">
        <p>
          Make the key in the server&apos;s folder. If that is a clone of Countersign,{" "}
          <code>npm link</code> there gives you the command in every folder.
        </p>
        <Command>{`npx countersign key create --agent ${agent}`}</Command>
        <p>
          Run this in the project. It is for Claude Code, unless you add <code>--client codex</code>
          , <code>gemini</code> or <code>copilot</code>.
        </p>
        <Command>countersign hook --install</Command>
        <p>
          Create the file that it names, with <code>COUNTERSIGN_URL={location.origin}</code> on one
          line, and <code>COUNTERSIGN_KEY=</code> with the key on another.
        </p>
      </Step>
      <Check />
      <Start />
    </Steps>
  );
}
