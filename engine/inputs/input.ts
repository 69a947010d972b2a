import type { CityDescription } from "./city/city.ts";
import type { NetworkDescription } from "./network/stored.ts";
import type { PopulationDescription } from "./population.ts";
import type { QuestionnaireDescription } from "./surveyjs.ts";

/** A population, a city, a network or a questionnaire, built in or imported. */
export interface Input<Description> {
  description: Description;
  content: Uint8Array;
}

export interface Descriptions {
  population: PopulationDescription;
  city: CityDescription;
  network: NetworkDescription;
  survey: QuestionnaireDescription;
}

export type InputKind = keyof Descriptions;

/** All that a run draws its stage from. */
export interface RunInputs {
  population: Input<PopulationDescription>;
  city: Input<CityDescription> | null;
  network: Input<NetworkDescription> | null;
  /** Whether its nodes are to be looked for among the population's ids. */
  mayMatchIds: boolean;
}
