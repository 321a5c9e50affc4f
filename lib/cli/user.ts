import { text } from "node:stream/consumers";
import { Command } from "commander";
import { COMMAND_LINE } from "../contract/people/roles";
import { checked, unlessRefused } from "./checked";
import { withExistingStore, withServices } from "./with-services";

interface AddOptions {
  role: string;
  group?: string[];
  name?: string;
}

async function readPassword(): Promise<string> {
  const password = (await text(process.stdin)).replace(/[\r\n]+$/, "");
  if (/[\r\n]/.test(password)) throw new Error("password: must be a single line");
  return password;
}

export const userCommand = new Command("user").description("manage the people who can sign in");

userCommand
  .command("add")
  .description("add a person")
  .argument("<email>")
  .requiredOption("--role <role>", "viewer, reviewer or admin")
  .option(
    "--group <group>",
    "a group to join; repeat it for more",
    (group, earlier: string[] = []) => [...earlier, group],
  )
  .option("--name <name>", "the name to show; by default the address")
  .requiredOption("--password-stdin", "read the password from standard input")
  .action(async (email: string, { role, group: groups, name }: AddOptions) => {
    const { newPersonSchema } = await import("../contract/people/access");
    const { addPerson } = await import("../server/access/people");
    const password = await readPassword();
    const details = checked(newPersonSchema, { email, role, groups, name, password });
    const added = await withServices((services) => addPerson(services, details, COMMAND_LINE));
    if ("refused" in added && added.refused === "conflict")
      throw new Error(
        `${added.detail} To give them a new password, use: countersign user set-password`,
      );
    const person = unlessRefused(added);
    console.log(`Added ${person.email} as ${person.role}.`);
  });

userCommand
  .command("set-password")
  .description("give a person a new password, and end their sessions")
  .argument("<email>")
  .requiredOption("--password-stdin", "read the password from standard input")
  .action(async (typed: string) => {
    const { personChangeSchema } = await import("../contract/people/access");
    const { changePerson } = await import("../server/access/people");
    const { findPerson } = await import("../server/access/people.store");
    const email = typed.trim().toLowerCase();
    const change = checked(personChangeSchema, { password: await readPassword() });
    await withExistingStore(async (services) => {
      const person = await findPerson(services.store.db, { email });
      if (!person) throw new Error(`${email} has not been added. Use: countersign user add`);
      unlessRefused(await changePerson(services, person.id, change, COMMAND_LINE));
    });
    console.log(`${email} has a new password, and their sessions have ended.`);
  });

userCommand
  .command("reset-second-factor")
  .description("take away a second factor that is lost, and end the person's sessions")
  .argument("<email>")
  .action(async (typed: string) => {
    const { resetSecondFactor } = await import("../server/access/second-factor");
    const email = typed.trim().toLowerCase();
    unlessRefused(
      await withExistingStore((services) => resetSecondFactor(services, { email }, COMMAND_LINE)),
    );
    console.log(`${email} can sign in with their password, and set up a second factor again.`);
  });
