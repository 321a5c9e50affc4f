import { publicationSchema, type PolicyVersion } from "../../contract/policy/policy";
import { differenceOf } from "../../contract/policy/difference";
import { COMMAND_LINE, BY_TOKEN } from "../../contract/people/roles";
import { checked } from "../checked";
import { withStore } from "../with-services";
import { tell } from "./check";
import { printable, readPolicyFile } from "./files";
import { inStore, withKeeper } from "./keeper";

const describe = ({ version, author, createdAt }: PolicyVersion) =>
  `version ${version}, which ${author} published from the console or the API at ${createdAt}`;

const isByPerson = ({ author }: PolicyVersion) =>
  author !== COMMAND_LINE && !author.startsWith(BY_TOKEN);

function changesFrom(old: { version: number; source: string }, file: string, source: string) {
  const difference = differenceOf(old.source, source);
  if (!difference) return [];
  return [
    `--- version ${old.version}`,
    `+++ ${file}`,
    ...difference.hunks.flatMap(({ place, rows }) => [
      `@@ ${place}`,
      ...rows.map(({ sign, text }) => sign + text),
    ]),
    ...difference.elsewhere.map((place) => `@@ ${place} changes too`),
  ].map(printable);
}

export interface ApplyOptions {
  refuseOverwrite?: boolean;
  note?: string;
}

export async function apply(
  file: string,
  { refuseOverwrite, note }: ApplyOptions,
  within: typeof withKeeper<void> = withKeeper,
): Promise<void> {
  const { source } = await readPolicyFile(file);
  const publication = checked(publicationSchema, { source, note });
  await within(async (keeper) => {
    tell(file, await keeper.check(source));
    const { active, canary } = await keeper.state();
    if (active?.source === source)
      return console.log(`${file} is already the active policy${keeper.where}.`);

    const replaced = [active, canary]
      .filter((version) => version !== null)
      .filter((version) => isByPerson(version) && version.source !== source);
    const theirs = replaced.map(describe).join(", and ");
    const changes = replaced.flatMap((version) => changesFrom(version, file, source)).join("\n");
    if (theirs && refuseOverwrite) {
      throw new Error(
        `Nothing was published: ${file} would replace ${theirs}.\nBring those changes into the file, then apply it once without --refuse-overwrite.\n${changes}`,
      );
    }
    const baseVersion = refuseOverwrite ? ((canary ?? active)?.version ?? null) : undefined;
    const published = await keeper.publish({ ...publication, baseVersion });
    console.log(`Published ${file} as version ${published.version}${keeper.where}.`);
    if (theirs) {
      console.error(
        `warning: this replaced ${theirs}. Whatever ${file} lacks of that is undone; the console's History can roll back. "policy apply --refuse-overwrite" stops instead.\n${changes}`,
      );
    }
  });
}

/**
 * For `serve --policy`: publishes to the local store, even if the environment names another server.
 */
export const applyToOwnStore = (file: string): Promise<void> =>
  apply(file, {}, (work) => withStore((services) => work(inStore(services))));
