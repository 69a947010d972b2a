import type { Results } from "../study/results.ts";

const REGIONS = new Intl.DisplayNames("en", { type: "region" });
export const PUBLISHED_COLOUR = "#7d8590";

/** The published figures for a metric, with the legend entry and the words that must go with them. */
export function publishedFor({ study, arms }: Results, metric: string) {
  const reference = study.references.find(({ figures }) => metric in figures);
  if (reference === undefined) return undefined;
  const { label, source, note, country, calibrated, figures } = reference;
  const abroad = arms
    .map(({ city }) => city)
    .find((city) => country !== "" && city && city.country?.code !== country);
  const elsewhere = abroad
    ? `These are another country's figures (${REGIONS.of(country)}): ${abroad.title} is ${abroad.country ? `in ${abroad.country.name}` : "elsewhere"}.`
    : "";
  const use = calibrated.includes(metric)
    ? "A rule was fitted to them, so this is calibration and not validation."
    : "No rule was fitted to them.";
  return {
    figures: figures[metric]!,
    legend: {
      label: `${label}${abroad ? " (another country)" : ""}`,
      colour: PUBLISHED_COLOUR,
      isOutline: true,
    },
    words: [source, elsewhere, note, use].filter(Boolean).join(" "),
  };
}
