import { z } from "zod";

export const ROLES = ["viewer", "reviewer", "admin"] as const;
export const roleSchema = z.enum(ROLES);
export type Role = z.infer<typeof roleSchema>;

export const isRole = (name: string): name is Role => ROLES.some((role) => role === name);

export const hasRole = (held: Role, needed: Role): boolean =>
  ROLES.indexOf(held) >= ROLES.indexOf(needed);

/** The actor in the change log for a command that works on the store directly. */
export const COMMAND_LINE = "the command line";

export const personSchema = z.object({
  id: z.string(),
  email: z.string(),
  name: z.string(),
  role: roleSchema,
  groups: z.array(z.string()),
  /** Set while they lack a second factor that is required of them. Until then they can only look. */
  needsSecondFactor: z.literal(true).optional(),
  /** Set while they have no password, and the server offers no other way in. */
  cannotSignIn: z.literal(true).optional(),
});
export type Person = z.infer<typeof personSchema>;

export const NEEDS_SECOND_FACTOR =
  "You can only look until you have set up a second factor, under Settings.";

/** The person with the rights that they have now. */
export const asEntitled = (person: Person): Person =>
  person.needsSecondFactor ? { ...person, role: "viewer" } : person;

/** Whether work can be left to the person now. */
export const canReview = (person: Person): boolean =>
  !person.cannotSignIn && hasRole(asEntitled(person).role, "reviewer");

/** Whether nobody else could manage the gate. */
export const isLastAdmin = (person: Person, everyone: Person[]): boolean =>
  person.role === "admin" &&
  !everyone.some(
    ({ id, role, cannotSignIn }) => id !== person.id && role === "admin" && !cannotSignIn,
  );

/** Whether a person sees the actions and runs of an agent with this `visibleTo`. */
export const maySee = ({ role, groups }: Person, visibleTo: string[] | null | undefined): boolean =>
  !visibleTo || role === "admin" || visibleTo.some((group) => groups.includes(group));

/** Whether an agent with this `usableBy` may act for a person. With none, that is left to whoever makes keys. */
export const mayUse = ({ groups }: Person, usableBy: string[] | null): boolean =>
  !usableBy || usableBy.some((group) => groups.includes(group));

/** What a pipeline's token can be given. Any token may read and check a policy, and none may review. */
export const ABILITIES = ["policy:write", "actions:read", "audit:read"] as const;
export type Ability = (typeof ABILITIES)[number];

export interface KeyUser extends Pick<Person, "id" | "email"> {
  /** They made the key themselves, by signing in. */
  connected: boolean;
}

/** Whoever sent a request. */
export type Caller =
  | { kind: "person"; person: Person }
  | {
      kind: "agent" | "observer" | "gateway";
      name: string;
      keyId: string;
      /** The gateway that sent it for this agent. */
      via?: string;
      /** The person whom the key is for. */
      user?: KeyUser;
    }
  | { kind: "token"; name: string; keyId: string; can: Ability[] };

/** How the author of a change is written if it is a token. A person is written by their address. */
export const BY_TOKEN = "the token ";

export const authorOf = (caller: Caller): string =>
  caller.kind === "person" ? caller.person.email : `the ${caller.kind} ${caller.name}`;
