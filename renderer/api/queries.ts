import { keepPreviousData, MutationCache, QueryClient, useMutation, useQuery } from "@tanstack/react-query";
import { messageOf, type Input, type Output, type PageCallName } from "../../engine/api/shared.ts";
import { notify } from "../app/notices.tsx";
import { call, engineState } from "./connection.ts";

export const queryClient: QueryClient = new QueryClient({
  // The engine is on this computer, so being offline must not hold anything back.
  defaultOptions: {
    queries: { retry: false, refetchOnWindowFocus: false, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
  mutationCache: new MutationCache({
    onError: (error, _input, _context, mutation) => {
      if (!mutation.meta?.showsItsError) notify("error", messageOf(error));
    },
    // Any action may change what any screen shows.
    onSettled: (_data, _error, _input, _context, mutation) => {
      if (!mutation.meta?.changesNothing) void queryClient.invalidateQueries();
    },
  }),
});

let wasUp = true;
engineState.subscribe(() => {
  const isUp = engineState.get().phase === "up";
  // Looking for a graphics card can be what ends the engine, so that is not tried again unasked.
  if (isUp && !wasUp)
    void queryClient.invalidateQueries({ predicate: ({ queryKey }) => queryKey[0] !== "device" });
  wasUp = isUp;
});

interface QueryOptions<Data> {
  enabled?: boolean;
  /** Asks again after this many milliseconds, for as long as it gives a number. */
  poll?: (data: Data) => number | false;
  /** Asks again whenever this changes. */
  version?: unknown;
  /** The answer is large and never changes. Calls with the same `key` share it, whatever their input. */
  isLasting?: boolean;
  key?: string;
}

/** Keeps showing the last answer while the next is on its way. */
export function useEngine<Name extends PageCallName>(
  name: Name,
  input: Input<Name>,
  options: QueryOptions<Output<Name>> = {},
) {
  return useQuery<Output<Name>>({
    queryKey: [name, options.key ?? input, options.version],
    ...(options.isLasting && { staleTime: "static", structuralSharing: false }),
    queryFn: () => call(name, input),
    enabled: options.enabled,
    placeholderData: keepPreviousData,
    gcTime: 10_000,
    refetchInterval: ({ state }) =>
      state.data === undefined ? false : (options.poll?.(state.data) ?? false),
  });
}

export function useAction<Name extends PageCallName>(name: Name, meta?: { showsItsError: true }) {
  return useMutation({ mutationFn: (input: Input<Name>) => call(name, input), meta });
}
