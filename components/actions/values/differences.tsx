import { useMemo } from "react";
import type { Json } from "@/lib/contract/json";
import { differencesOf } from "./leaves";
import { LongText, Portion } from "./portion";
import { Value } from "./value";

export function Differences({ before, after }: { before: Json; after: Json }) {
  const differences = useMemo(() => differencesOf(before, after), [before, after]);
  if (differences.length === 0)
    return <p className="card px-3 py-2 text-muted">Nothing differs.</p>;
  return (
    <div className="card overflow-hidden">
      <Portion items={differences} noun="difference">
        {(shown) => (
          <table aria-label="What changed" className="data-table table-fixed">
            <thead>
              <tr>
                <th>Field</th>
                <th>Before</th>
                <th>After</th>
              </tr>
            </thead>
            <tbody className="align-top">
              {shown.map((difference, index) => (
                <tr key={index}>
                  <td className="text-muted">
                    <LongText text={difference.path} first={400} />
                  </td>
                  <td className="bg-sunken">
                    <Value value={difference.before} />
                  </td>
                  <td className="bg-accent-soft">
                    <Value value={difference.after} />
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        )}
      </Portion>
    </div>
  );
}
