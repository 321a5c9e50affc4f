import { SafeText } from "@/components/ui/text/safe-text";
import type { AllowedProject } from "@/lib/contract/actions/allowance";

/** Completes "for calls …", for an allowance that covers later runs. */
export function InProject({ project }: { project: AllowedProject | undefined }) {
  if (!project) return "in any run of the same project";
  return (
    <>
      in any run in <SafeText className="font-mono text-ink wrap-anywhere" text={project.root} />
      {project.onBehalfOf !== null && (
        <>
          {" "}
          on behalf of <SafeText text={project.onBehalfOf} />
        </>
      )}
    </>
  );
}
