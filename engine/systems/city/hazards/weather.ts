const WORST_WIND = 120;
const WORST_RAIN = 50;

export interface Weather {
  /** In km/h. */
  wind: number;
  /** In mm an hour. */
  rain: number;
  celsius: number;
}

/** The weather moves in a straight line from one state to another, and then stays. */
export interface Forecast {
  from: Weather;
  to: Weather;
  since: number;
  until: number;
}

export const FAIR: Weather = { wind: 0, rain: 0, celsius: 20 };

/** Each word holds from its threshold up. Wind follows the Beaufort scale. */
const WORDS: Record<keyof Weather, [threshold: number, word: string][]> = {
  wind: [
    [118, "a hurricane"],
    [89, "a violent storm"],
    [62, "a gale"],
    [39, "windy"],
  ],
  rain: [
    [30, "torrential rain"],
    [7.6, "heavy rain"],
    [0.5, "rainy"],
  ],
  celsius: [
    [35, "very hot"],
    [28, "hot"],
    [8, ""],
    [0, "cold"],
    [-Infinity, "freezing"],
  ],
};

export function weatherAt({ from, to, since, until }: Forecast, time: number): Weather {
  if (time >= until) return to;
  const blend = (part: keyof Weather) =>
    from[part] + ((to[part] - from[part]) * (time - since)) / (until - since);
  return { wind: blend("wind"), rain: blend("rain"), celsius: blend("celsius") };
}

/** From 0 to 1. Temperature is perceived, and does not count here. */
export function severityOf({ wind, rain }: Weather): number {
  return Math.min(1, Math.max(wind / WORST_WIND, rain / WORST_RAIN));
}

export function weatherInWords(weather: Weather): string {
  const words = (["wind", "rain", "celsius"] as const).map(
    (part) => WORDS[part].find(([threshold]) => weather[part] >= threshold)?.[1],
  );
  return words.filter(Boolean).join(" and ") || "fair";
}
