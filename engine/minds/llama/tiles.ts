const TILE_TOKENS = 64;
/** Attention's arithmetic equals that of the weights at a context of about this many times the model's width. */
const CONTEXT_PER_WIDTH = 6;
/** The time of attention's arithmetic against the same amount on weights, measured on an AVX-512 processor. */
const SLOWDOWN = { untiled: 25, tiled: 4 };

/**
 * On a processor, llama.cpp computes attention in tiles once a pass has 64 tokens, which is several
 * times as fast. So a short pass over a long context ends sooner if it starts early enough to fill
 * a tile. Returns how many tokens the pass should have.
 */
export function fastestPassLength(unreadTokens: number, contextTokens: number, modelWidth: number): number {
  if (unreadTokens >= TILE_TOKENS || contextTokens < TILE_TOKENS) return unreadTokens;
  const attention = contextTokens / (CONTEXT_PER_WIDTH * modelWidth);
  const asItIs = unreadTokens * (1 + SLOWDOWN.untiled * attention);
  const asOneTile = TILE_TOKENS * (1 + SLOWDOWN.tiled * attention);
  return asOneTile < asItIs ? TILE_TOKENS : unreadTokens;
}
