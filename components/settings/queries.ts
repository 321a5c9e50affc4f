import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { api } from "@/components/api/api";
import { paged } from "@/components/api/query-options";
import { useSend } from "@/components/api/use-send";
import type { SeenChange } from "@/lib/contract/actions/servers";
import type { GroupChange, NewPerson, PersonChange } from "@/lib/contract/people/access";
import type { Person } from "@/lib/contract/people/roles";
import { useOwnChange } from "./own-change";

const GROUPS = "/api/console/reviewer-groups";

const useItems = <T>(name: string, read: () => Promise<{ items: T[] }>) =>
  useQuery({ queryKey: ["settings", name], queryFn: async () => (await read()).items });

export const useKeys = () => useItems("keys", () => api.get("/api/console/keys"));
export const useOwnKeys = () => useItems("own keys", () => api.get("/api/console/me/keys"));
export const useChannels = () => useItems("channels", () => api.get("/api/console/channels"));
export const useDeliveries = () => useItems("deliveries", () => api.get("/api/console/deliveries"));

export const useConnections = () =>
  useQuery({
    queryKey: ["settings", "connections"],
    queryFn: async () => (await api.get("/api/console/connections")).items,
    meta: { also: ["policy"] },
  });

export const useGateways = () =>
  useQuery({
    queryKey: ["settings", "gateways"],
    queryFn: () => api.get("/api/console/gateways"),
    meta: { also: ["policy"] },
    // A gateway that falls silent announces nothing.
    refetchInterval: 10_000,
  });

export const useMarkSeen = () =>
  useChange("Marking the change as seen", (body: SeenChange) =>
    api.post("/api/console/gateways/seen-changes", { body }),
  );

export const useTeam = () =>
  useQuery({ queryKey: ["settings", "team"], queryFn: () => api.get("/api/console/people") });

export const useChanges = () =>
  useInfiniteQuery({
    ...paged(["settings", "changes"], (cursor) =>
      api.get("/api/console/changes", { query: { cursor } }),
    ),
    meta: { also: ["policy", "halts"] },
  });

export const useChange = <Input = void, Answer = unknown>(
  what: string,
  send: (input: Input) => Promise<Answer>,
) => useSend({ what, send, topic: "settings" });

export const remove = {
  person: (id: string) => api.delete("/api/console/people/:id", { params: { id } }),
  group: (name: string) => api.delete(GROUPS, { query: { name } }),
  key: (id: string) => api.delete("/api/console/keys/:id", { params: { id } }),
  ownKey: (id: string) => api.delete("/api/console/me/keys/:id", { params: { id } }),
  channel: (id: string) => api.delete("/api/console/channels/:id", { params: { id } }),
};

export const useAddPerson = () =>
  useChange("Adding a person", (body: NewPerson) => api.post("/api/console/people", { body }));

export const useChangePerson = ({ id, email }: Person) =>
  useChange(`Saving ${email}`, (body: PersonChange) =>
    api.patch("/api/console/people/:id", { params: { id }, body }),
  );

export const useSaveGroup = (isNew: boolean) =>
  useChange("Saving the group", ({ was, ...body }: GroupChange) =>
    isNew ? api.post(GROUPS, { body }) : api.put(GROUPS, { body: { ...body, was } }),
  );

export const useChangePassword = () =>
  useOwnChange({
    what: "Changing your password",
    unknown: "If it did, your old password is refused.",
    send: (body: { currentPassword: string; newPassword: string }) =>
      api.ask("/api/auth/change-password", { body }),
  });
