import { toWholeMetres } from "../../geo/geometry.ts";
import type { OpeningHours, Place, PlaceKind } from "../../kernel/city-map.ts";
import type { Feature } from "../osm/features.ts";
import type { Tags } from "../osm/osm-data.ts";
import { parseOpeningHours } from "./opening-hours.ts";

/** The first line that fits decides. `*` is any value but those in `NO_PLACE`. */
const KINDS_BY_TAG: [key: string, values: string, kind: PlaceKind, attractiveness: number][] = [
  ["amenity", "restaurant cafe fast_food bar pub ice_cream food_court biergarten", "food", 1],
  ["amenity", "hospital", "health", 10],
  ["amenity", "pharmacy clinic doctors dentist", "health", 1],
  ["amenity", "university college", "school", 10],
  ["amenity", "school language_school music_school", "school", 2],
  ["amenity", "place_of_worship", "worship", 1],
  ["amenity", "bank post_office bureau_de_change payment_centre townhall veterinary fuel", "service", 1],
  ["amenity", "cinema theatre library arts_centre community_centre nightclub casino", "leisure", 2],
  ["amenity", "marketplace", "shop", 5],
  ["amenity", "police fire_station courthouse kindergarten embassy social_facility", "work", 2],
  ["shop", "mall department_store", "shop", 10],
  ["shop", "supermarket", "shop", 4],
  ["shop", "hairdresser beauty laundry dry_cleaning car_repair travel_agency", "service", 1],
  ["shop", "*", "shop", 1],
  ["leisure", "sports_centre fitness_centre stadium golf_course dance water_park", "leisure", 2],
  ["tourism", "museum gallery zoo aquarium theme_park", "leisure", 2],
  ["leisure", "park playground nature_reserve", "park", 1],
  ["landuse", "recreation_ground", "park", 1],
  ["natural", "beach", "park", 2],
  ["tourism", "hotel hostel motel", "work", 3],
  ["office", "*", "work", 3],
  ["craft", "*", "work", 1],
  ["building", "university college school", "school", 2],
  ["building", "retail supermarket", "shop", 1],
  ["building", "office commercial industrial warehouse government public hotel", "work", 3],
  ["landuse", "commercial industrial", "work", 1],
];
const NO_PLACE = ["no", "vacant"];
const KINDS = KINDS_BY_TAG.map(([key, values, kind, attractiveness]) => ({
  key,
  fits: (value: string) => (values === "*" ? !NO_PLACE.includes(value) : values.split(" ").includes(value)),
  kind,
  attractiveness,
}));

const USUAL_HOURS: Record<PlaceKind, string> = {
  food: "08:00-24:00",
  shop: "Mo-Sa 09:00-20:00",
  service: "Mo-Fr 09:00-18:00; Sa 09:00-13:00",
  health: "08:00-21:00",
  park: "06:00-22:00",
  leisure: "09:00-23:00",
  worship: "08:00-20:00",
  school: "Mo-Fr 08:00-20:00",
  work: "Mo-Fr 07:00-19:00",
};

/** A footprint of this size doubles a place's attractiveness, which then grows with its square root. */
const DOUBLING_SQUARE_METRES = 5000;
const LARGEST_SIZE_FACTOR = 10;

export function kindOf(tags: Tags) {
  return KINDS.find(({ key, fits }) => tags[key] !== undefined && fits(tags[key]));
}

export function buildPlaces(features: Feature[]) {
  const openingHours: OpeningHours[] = [];
  const known = new Map<string, number | undefined>();
  const indexOf = (text: string) => {
    if (!known.has(text)) {
      const hours = parseOpeningHours(text);
      known.set(text, hours && openingHours.push(hours) - 1);
    }
    return known.get(text);
  };

  const places: Place[] = [];
  const stated = { read: 0, unread: 0 };
  for (const { tags, centre, squareMetres } of features) {
    const found = kindOf(tags);
    if (found === undefined || tags.access === "private") continue;
    const own = tags.opening_hours === undefined ? undefined : indexOf(tags.opening_hours);
    if (tags.opening_hours !== undefined) stated[own === undefined ? "unread" : "read"] += 1;
    const size = Math.min(LARGEST_SIZE_FACTOR, 1 + Math.sqrt(squareMetres / DOUBLING_SQUARE_METRES));
    const [x, y] = toWholeMetres(centre);
    places.push({
      x,
      y,
      kind: found.kind,
      name: tags.name ?? "",
      attractiveness: Math.round(10 * size * found.attractiveness) / 10,
      hours: own ?? indexOf(USUAL_HOURS[found.kind])!,
    });
  }
  return { places, openingHours, stated };
}
