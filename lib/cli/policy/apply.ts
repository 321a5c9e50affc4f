import type { Context } from "../../service/context";
import { groupSizes } from "../../service/policy-advice";
import { publishIfChanged } from "../../service/policy-versions";
import { unlessRefused } from "../checked";
import { COMMAND_LINE, withServices } from "../with-services";
import { warn } from "./check";
import { readPolicyFile } from "./files";

/** Reads and compiles the file, or throws its problems. The function returned publishes it if it differs. */
export async function preparePolicyFile(
  file: string,
): Promise<(context: Context) => Promise<void>> {
  const { source, compiled } = await readPolicyFile(file);
  return async (context) => {
    const published = unlessRefused(await publishIfChanged(context, source, COMMAND_LINE));
    warn(file, compiled, await groupSizes(context));
    console.log(
      published
        ? `Published ${file} as version ${published.version}.`
        : `${file} is already the active policy.`,
    );
  };
}

export const apply = async (file: string) => withServices(await preparePolicyFile(file));
