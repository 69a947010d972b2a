/** Nearer than this, a place is no more attractive for being nearer still. */
const NEAREST_METRES = 100;

/** The gravity model: attractiveness ÷ distance^β. */
export function pull(attractiveness: number, metres: number, decay: number): number {
  const distance = Math.max(metres, NEAREST_METRES);
  return attractiveness / (decay === 2 ? distance * distance : distance ** decay);
}
