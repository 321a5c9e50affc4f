/** A name as YAML, so that whatever it holds stays one name. */
export function scalar(name: string): string {
  const plain = /^[a-z_][\w.-]*$/i.test(name) && !/^(true|false|null)$/i.test(name);
  return plain ? name : JSON.stringify(name);
}

/** Why no entry can be drafted for a tool of this name, or null if one can. */
export const undraftable = (tool: string): string | null =>
  tool.includes("*") || tool !== tool.trim() || tool === "<<" || tool === "__proto__"
    ? `A policy cannot name the tool ${JSON.stringify(tool)} exactly; rename it.`
    : null;
