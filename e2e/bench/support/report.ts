import { availableParallelism, cpus } from "node:os";

export function printMachine(): void {
  console.log(`${availableParallelism()} cores (${cpus()[0]?.model}), Node ${process.version}`);
}

export const figure = (value: number, decimals = 0): string =>
  value.toLocaleString("en", { minimumFractionDigits: decimals, maximumFractionDigits: decimals });

/** As Markdown. The first row is the heading. */
export function printTable(rows: string[][]): void {
  const width = (column: number) => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const pad = (cell: string, column: number) =>
    column === 0 ? cell.padEnd(width(0)) : cell.padStart(width(column));
  const [heading = [], ...body] = rows.map((row) => row.map(pad));
  const lines = [heading, heading.map((cell) => "-".repeat(cell.length)), ...body];
  console.log(`\n${lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n")}`);
}
