import { formatCount } from "@/components/ui/format";
import type { Usage } from "@/lib/contract/runs";

export const formatUsage = ({ inputTokens, outputTokens }: Usage): string =>
  `${formatCount(inputTokens)} in, ${formatCount(outputTokens)} out`;
