import { useEngine } from "../api/queries.ts";
import { finishedRunsOf, type Results } from "../study/results.ts";

/** Each arm's differences from the comparison arm. Nothing, unless they are wanted and have arrived. */
export function useContrasts(results: Results, metrics: string[], isWanted: boolean) {
  const { id: study, withTouched, arms } = results;
  const { data } = useEngine(
    "contrasts",
    { study, metrics, withTouched },
    { enabled: isWanted, version: finishedRunsOf(results) },
  );
  return isWanted && data ? { ...data, title: arms.find(({ id }) => id === data.versus)!.title } : undefined;
}
