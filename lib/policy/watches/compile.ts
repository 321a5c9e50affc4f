import type { CelValue } from "@bufbuild/cel";
import { WATCH_PREFIX } from "../../contract/actions/watches";
import type { Json } from "../../contract/values/json";
import { evaluated } from "../cel/evaluated";
import { compileTemplate, fill } from "../cel/template";
import { toBoolean, toText } from "../cel/values";
import { DEFAULT_LIMITS } from "../defaults";
import { fittedTitle, toDisplay } from "../explanation/title";
import { nearest } from "../file/nearest";
import type { FilePlace } from "../file/place";
import type { PolicyDocument } from "../file/schema";
import { compileHttpRead } from "../reads/http";
import { toNextPage, toRecords } from "../reads/list";
import { compileSqlRead } from "../reads/sql";
import { patternSet } from "../tools/patterns";
import { toRecordTime } from "./record-time";
import type { WatchDocument } from "./schema";
import type { Watch } from "../policy";
import { watchScope } from "./watch";
import { withCases } from "../tools/with-cases";

const DEFAULT_EVERY = 60_000;
const DEFAULT_GRACE = 300_000;

export function compileWatches(document: PolicyDocument, root: FilePlace): Map<string, Watch> {
  const { agents = {}, tools = {}, watches = {} } = document;
  for (const agent of Object.keys(agents).filter((name) => name.startsWith(WATCH_PREFIX)))
    root.at("agents", agent).report(`an agent's name cannot start with "${WATCH_PREFIX}"`);

  const written = Object.entries(watches);
  const longestWait = (written.length > 0 ? Object.values(tools) : [])
    .flatMap(withCases)
    .reduce((most, { limits }) => Math.max(most, limits?.deadline ?? 0), DEFAULT_LIMITS.deadline);
  return new Map(
    written.map(([name, watch]) => {
      const place = root.at("watches", name);
      if (Object.hasOwn(tools, name))
        place.report(`${name} is the name of a tool; give the watch another`);
      checkTools(watch.tools, document, place.at("tools"));
      return [name, { ...compileWatch(name, watch, place), longestWait }];
    }),
  );
}

/** A misspelt tool would explain nothing, and every granted write would be reported. */
function checkTools(listed: string[], { agents = {}, tools = {} }: PolicyDocument, at: FilePlace) {
  const ofAgents = Object.values(agents).flatMap((agent) =>
    agent.mode === "observe" ? "*" : (agent.tools ?? []).filter((tool) => tool !== "*"),
  );
  const known = [...Object.keys(tools), ...ofAgents];
  const isKnown = patternSet(known);
  for (const [index, tool] of listed.entries()) {
    if (isKnown(tool) || known.some(patternSet([tool]))) continue;
    const hint = known.length > 0 ? `; did you mean "${nearest(tool, known)}"?` : "";
    at.at(index).report(`there is no tool "${tool}" under tools${hint}`);
  }
}

function compileWatch(name: string, written: WatchDocument, place: FilePlace) {
  const { http, sql, tools } = written;
  const reading = place.seeingOnly("since", "now");
  if (!http === !sql) place.report("a watch takes exactly one of http and sql");
  if (sql && written.next) place.at("next").report("a query's rows are all read, with no next");
  const read = sql
    ? compileSqlRead(sql, reading.at("sql"))
    : compileHttpRead(
        http ?? {},
        reading.at("http").filtering(() => http !== undefined),
      );

  const onPage = reading.seeing("evidence");
  const records = onPage.at("records").expression(written.records ?? "evidence.body");
  const next = written.next ? onPage.at("next").expression(written.next) : null;

  const onRecord = place.seeingOnly("record");
  const id = onRecord.at("id").expression(written.id ?? "record.id");
  const at = onRecord.at("at").expression(written.at);
  const action = written.action ? onRecord.at("action").expression(written.action) : null;
  const expected = (written.expected ?? []).map((line, index) =>
    onRecord.at("expected", index).expression(line),
  );
  const title = written.title ? compileTemplate(written.title, onRecord.at("title")) : null;
  const scopeOf = (record: Json) => ({ ...watchScope(name, 0, 0), record });

  return {
    name,
    read,
    records: (scope) => records.evaluate(scope, toRecords),
    next: next && ((scope) => next.evaluate(scope, toNextPage)),
    id: (record) => id.evaluate(scopeOf(record), toId),
    at: (record) => at.evaluate(scopeOf(record), toRecordTime),
    action: (record) => action?.evaluate(scopeOf(record), toName) ?? evaluated(null),
    expected(record) {
      const results = expected.map((line) => line.evaluate(scopeOf(record), toBoolean));
      const holding = results.find((it) => it.ok && it.value);
      return holding ?? results.find((it) => !it.ok) ?? evaluated(false);
    },
    title(record) {
      const filled = title && fill(title, scopeOf(record), toDisplay);
      return filled?.ok && filled.value.trim() ? fittedTitle(filled.value) : null;
    },
    tools,
    covers: patternSet(tools),
    every: written.every ?? DEFAULT_EVERY,
    grace: written.grace ?? DEFAULT_GRACE,
    reviewers: written.reviewers ?? [],
    visibleTo: written.visibleTo ?? null,
    sensitive: written.sensitive ?? [],
  } satisfies Omit<Watch, "longestWait">;
}

const toName = (value: CelValue) => (value === null ? null : toText(value).trim() || null);

function toId(value: CelValue): string {
  const id = toText(value);
  if (id.trim() === "") throw new Error("it is empty");
  return id;
}
