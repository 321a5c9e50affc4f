import type { CaseDocument, ToolDocument } from "../file/schema";

/** A tool's entry as it is written, followed by each of its cases. */
export const withCases = (tool?: ToolDocument): (ToolDocument | CaseDocument)[] =>
  tool ? [tool, ...(tool.cases ?? [])] : [];
