import { useInfiniteQuery, useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { api, withQuery } from "@/components/ui/api";
import type {
  ChangeView,
  CreatedKey,
  Group,
  KeyView,
  NewKey,
  NewPerson,
  PersonChange,
} from "@/lib/contract/access";
import type { Page } from "@/lib/contract/action";
import type { ChannelView, DeliveryView, NewChannel } from "@/lib/contract/notices";
import type { Person } from "@/lib/contract/roles";

const GROUPS = "/api/console/reviewer-groups";

interface Team {
  people: Person[];
  groups: Group[];
}

const useItems = <T>(name: string) =>
  useQuery({
    queryKey: ["settings", name],
    queryFn: async () => (await api.get<{ items: T[] }>(`/api/console/${name}`)).items,
  });

export const useKeys = () => useItems<KeyView>("keys");
export const useChannels = () => useItems<ChannelView>("channels");
export const useDeliveries = () => useItems<DeliveryView>("deliveries");

export const useTeam = () =>
  useQuery({ queryKey: ["settings", "team"], queryFn: () => api.get<Team>("/api/console/people") });

export const useChanges = () =>
  useInfiniteQuery({
    queryKey: ["settings", "changes"],
    queryFn: ({ pageParam: cursor }) =>
      api.get<Page<ChangeView>>("/api/console/changes", { cursor }),
    initialPageParam: "",
    getNextPageParam: (page) => page.nextCursor,
    meta: { also: ["policy", "halts"] },
  });

function useChange<Input, Answer>(mutationFn: (input: Input) => Promise<Answer>) {
  const client = useQueryClient();
  return useMutation({
    mutationFn,
    onSettled: () => void client.invalidateQueries({ queryKey: ["settings"] }),
  });
}

export const useRemoval = () => useChange((path: string) => api.delete(path));
export const pathOf = {
  person: ({ id }: Person) => `/api/console/people/${id}`,
  group: ({ name }: Group) => withQuery(GROUPS, { name }),
  key: ({ id }: KeyView) => `/api/console/keys/${id}`,
  channel: ({ id }: ChannelView) => `/api/console/channels/${id}`,
};

export const useAddPerson = () =>
  useChange((person: NewPerson) => api.post("/api/console/people", person));

export const useChangePerson = (person: Person) =>
  useChange((change: PersonChange) => api.patch(pathOf.person(person), change));

export const useSaveGroup = (isNew: boolean) =>
  useChange((group: Group) => (isNew ? api.post(GROUPS, group) : api.put(GROUPS, group)));

export const useCreateKey = () =>
  useChange((key: NewKey) => api.post<CreatedKey>("/api/console/keys", key));

export const useAddChannel = () =>
  useChange((channel: NewChannel) =>
    api.post<{ secret: string | null }>("/api/console/channels", channel),
  );

export const useTestChannel = (channel: ChannelView) =>
  useChange(() => api.post<{ cause: string | null }>(`${pathOf.channel(channel)}/tests`));

export const useChangePassword = () =>
  useMutation({
    mutationFn: (passwords: { currentPassword: string; newPassword: string }) =>
      api.post("/api/auth/change-password", passwords),
  });
