import { InvalidArgumentError, Option } from "commander";

export function positive(text: string): number {
  if (Number(text) > 0) return Number(text);
  throw new InvalidArgumentError("It must be a number above zero.");
}

export const positives = (text: string): number[] => text.split(",").map(positive);

/** A flag that takes some of the choices, with commas between. By default, all of them. */
export function someOf(flag: string, choices: readonly string[]): Option {
  return new Option(`${flag} <list>`, `some of ${choices.join(",")}`)
    .default(choices, "all")
    .argParser((text) => {
      const chosen = text.split(",");
      if (chosen.every((choice) => choices.includes(choice))) return chosen;
      throw new InvalidArgumentError(`The choices are ${choices.join(", ")}.`);
    });
}
