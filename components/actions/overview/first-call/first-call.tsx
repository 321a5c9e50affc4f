import { clsx } from "clsx";
import { parseAsStringLiteral, useQueryState } from "nuqs";
import { useNames } from "@/components/api/names";
import { usePolicyState } from "@/components/policy/queries";
import { Section } from "@/components/ui/page";
import { CodingAgent, InstalledHook } from "./coding-agent";
import { McpServers } from "./mcp-servers";
import { OwnTool } from "./own-tool";

const KINDS = [
  { value: "coding", label: "A coding agent", hint: "Claude Code, Codex, Gemini or Copilot" },
  { value: "mcp", label: "MCP servers", hint: "Any client, with no code to change" },
  { value: "typescript", label: "TypeScript", hint: "Your own tools, in Node" },
  { value: "python", label: "Python", hint: "Your own tools, with one decorator" },
] as const;

const kindParser = parseAsStringLiteral(KINDS.map(({ value }) => value));

export function FirstCall() {
  const [kind, setKind] = useQueryState("kind", kindParser);
  const hasPolicy = Boolean(usePolicyState().data?.active);
  // An install of the hook publishes a policy with an entry for Bash.
  const hasHook = useNames().data?.tools.includes("Bash");
  return (
    <div className="flex max-w-3xl flex-col gap-4">
      {!kind && hasHook && <InstalledHook />}
      <Section title="Which kind of agent do you have?">
        <div className="grid grid-cols-2 gap-2 md:grid-cols-4">
          {KINDS.map(({ value, label, hint }) => (
            <button
              key={value}
              type="button"
              aria-pressed={value === kind}
              onClick={() => void setKind(value)}
              className={clsx(
                "flex flex-col gap-0.5 rounded-lg border p-3 text-left",
                value === kind ? "border-accent bg-accent-soft" : "bg-surface hover:bg-sunken",
              )}
            >
              <span className="font-medium">{label}</span>
              <span className="text-xs text-muted">{hint}</span>
            </button>
          ))}
        </div>
      </Section>
      {kind === "coding" && <CodingAgent hasPolicy={hasPolicy} />}
      {kind === "mcp" && <McpServers hasPolicy={hasPolicy} />}
      {(kind === "typescript" || kind === "python") && (
        <OwnTool hasPolicy={hasPolicy} language={kind} />
      )}
    </div>
  );
}
