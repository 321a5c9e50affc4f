// Whether the changes to settings make one chain, and whether the settings are what it leads to.
import { canonical } from "../../contract/actions/digest";
import type { Store } from "../db/store";
import { hashOfChange, readChain, readChainEnd } from "../runtime/change-log.store";
import { sha256, type Link } from "../runtime/hash-chain";
import {
  differences,
  readSettings,
  type SettingChange,
  type Settings,
} from "../runtime/settings.store";
import { readPolicyText, type ChangeEntry, type PolicyText } from "./histories.store";
import type { AuditReport } from "./report";

const VERSION = "policy version ";

export const policyText = (version: number, text: string): PolicyText => ({
  id: `${VERSION}${version}`,
  version,
  text,
});

/** Follows the changes in order, from a store or an export. */
export class ChangeCheck {
  head = "";
  /** As the changes so far leave them. */
  readonly settings: Settings = new Map();

  constructor(private readonly report: AuditReport) {}

  follow(change: Link): ChangeEntry & { names: string[] } {
    const entry = { id: `change ${change.seq}`, change };
    if (change.hash !== hashOfChange(change, this.head))
      this.report.fault(entry.id, "it was altered, or the change before it was removed");
    this.head = change.hash;
    try {
      const { settings } = JSON.parse(change.data) as { settings: SettingChange[] };
      return { ...entry, names: settings.map((setting) => this.apply(setting, entry.id)) };
    } catch {
      this.report.fault(entry.id, "it cannot be read");
      return { ...entry, names: [] };
    }
  }

  /** The versions of the policy that the changes so far have published. */
  get versions(): number[] {
    return [...this.settings.keys()]
      .flatMap((name) => (name.startsWith(VERSION) ? Number(name.slice(VERSION.length)) : []))
      .sort((a, b) => a - b);
  }

  /** Checks a policy version's text against the digest that its change recorded. */
  vouchFor({ id, text }: PolicyText): void {
    const { source } = JSON.parse(this.settings.get(id) ?? "{}") as { source?: string };
    if (source !== sha256(JSON.stringify(text)))
      this.report.fault(id, "its text is not the one that was published");
  }

  /**
   * Each change records the value that it replaced, so tampering still shows after a later honest
   * change.
   */
  private apply({ name, was, now }: SettingChange, id: string): string {
    const recorded = JSON.parse(this.settings.get(name) ?? "null") as unknown;
    if (canonical(recorded) !== canonical(was))
      this.report.fault(
        titleOf(name, recorded ?? was),
        `before ${id}, ${offRecord(recorded, was)}`,
      );
    if (now === null) this.settings.delete(name);
    else this.settings.set(name, canonical(now));
    return name;
  }
}

function titleOf(name: string, fields: unknown): string {
  const { email } = Object(fields) as { email?: string };
  return email ? `${name} (${email})` : name;
}

function offRecord(recorded: unknown, found: unknown): string {
  if (recorded === null) return "it was added with no record";
  if (found === null) return "it was removed with no record";
  const [one, other] = [recorded, found] as [Record<string, unknown>, Record<string, unknown>];
  const fields = Object.keys({ ...one, ...other }).filter((key) => one[key] !== other[key]);
  return `its ${fields.join(", ")} changed with no record`;
}

/** No lock is held, so a setting that honestly changes while it is read is left to the next audit. */
export async function* auditChanges(
  store: Store,
  report: AuditReport,
): AsyncGenerator<ChangeEntry | PolicyText> {
  const { db } = store;
  const start = await readChainEnd(db);
  const found = await readSettings(db);
  const end = await readChainEnd(db);
  const check = new ChangeCheck(report);
  const moving = new Set<string>();
  for await (const link of readChain(db, Math.max(end.seq, end.last))) {
    const { names, ...entry } = check.follow(link);
    if (link.seq > start.seq && link.seq <= end.seq) names.forEach((name) => moving.add(name));
    yield entry;
  }
  if (check.head !== end.head || end.last !== end.seq)
    report.fault("The change log", "it does not end with the last change that was made");
  for (const { name, was, now } of differences(check.settings, found))
    if (!moving.has(name)) report.fault(titleOf(name, was ?? now), offRecord(was, now));
  for (const version of check.versions) {
    const text = await readPolicyText(store, version);
    if (text !== null) yield policyText(version, text);
  }
}
