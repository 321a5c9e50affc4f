import { useQuery } from "@tanstack/react-query";
import { api } from "@/components/api/api";
import { isRefused } from "@/components/api/request";
import { useOwnChange } from "../own-change";
import { useChange } from "../queries";
import { offer, type Secret } from "../shown-once";

export const useSecondFactor = () =>
  useQuery({
    queryKey: ["settings", "second-factor"],
    queryFn: () => api.get("/api/console/second-factor"),
  });

const recoveryCodes = (codes: string[], caveat = ""): Secret => ({
  what: "list of recovery codes",
  text: codes.join("\n"),
  advice: `${caveat}Each code signs you in once, in place of your authenticator app. Keep them away from your phone.`,
});

const UNANSWERED =
  "No answer came, so it is not known whether your second factor is on. If it is, you may have to sign in again, and these are its codes. ";

export const useBeginSetUp = () =>
  useOwnChange({
    what: "Setting up a second factor",
    unknown: "It is safe to try again.",
    send: (password: string) => api.ask("/api/auth/two-factor/enable", { body: { password } }),
  });

/** The codes came with the key, so they are shown even if this reply is lost. */
export const useFinishSetUp = () =>
  useOwnChange({
    what: "Setting up a second factor",
    send: ({ code, codes }: { code: string; codes: string[] }) =>
      api.ask("/api/auth/two-factor/verify-totp", { body: { code } }).then(
        () => recoveryCodes(codes),
        (error: Error) =>
          isRefused(error) ? Promise.reject(error) : recoveryCodes(codes, UNANSWERED),
      ),
    details: offer,
  });

export const useTurnOff = () =>
  useOwnChange({
    what: "Turning off your second factor",
    unknown: "Close this to see whether it is on.",
    send: (password: string) => api.ask("/api/auth/two-factor/disable", { body: { password } }),
  });

export const useNewCodes = () =>
  useOwnChange({
    what: "Making recovery codes",
    unknown: "Your old codes may be gone, so try again.",
    async send(password: string) {
      const made = await api.ask("/api/auth/two-factor/generate-backup-codes", {
        body: { password },
      });
      return recoveryCodes(made.backupCodes);
    },
    details: offer,
  });

export const useRequire = () =>
  useChange("Changing who needs a second factor", (required: boolean) =>
    api.put("/api/console/second-factor", { body: { required } }),
  );

export const resetSecondFactor = (id: string) =>
  api.delete("/api/console/people/:id/second-factor", { params: { id } });
