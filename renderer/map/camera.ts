import type { Map as MapLibre } from "maplibre-gl";
import type { LonLat } from "../../engine/api/shared.ts";

const FOLLOWING_ZOOM = 15;

function copy(from: MapLibre, to: MapLibre): void {
  to.jumpTo({
    center: from.getCenter(),
    zoom: from.getZoom(),
    bearing: from.getBearing(),
    pitch: from.getPitch(),
  });
}

/** One point of view, shared by the maps that are attached to it. */
export class Camera {
  readonly #maps = new Set<MapLibre>();
  #isCopying = false;

  attach(map: MapLibre): () => void {
    const [leader] = this.#maps;
    if (leader) copy(leader, map);
    this.#maps.add(map);
    const moves = map.on("move", () => {
      if (this.#isCopying) return;
      this.#isCopying = true;
      for (const other of this.#maps) if (other !== map) copy(map, other);
      this.#isCopying = false;
    });
    return () => {
      moves.unsubscribe();
      this.#maps.delete(map);
    };
  }

  /** Leaves a gesture alone, which a jump would cut short. */
  centreOn(center: LonLat): void {
    const [map] = this.#maps;
    if (![...this.#maps].some((each) => each.isMoving())) map?.jumpTo({ center });
  }

  closeIn(): void {
    const [map] = this.#maps;
    map?.jumpTo({ zoom: Math.max(map.getZoom(), FOLLOWING_ZOOM) });
  }
}
