const TILE_TOKENS = 64;
/** Attention's arithmetic equals that of the weights at a context of about this many times the model's width. */
const CONTEXT_PER_WIDTH = 6;
/** The time of attention's arithmetic against the same amount on weights, which is much alike with AVX-512 and AVX2. */
const SLOWDOWN = { untiled: 9, tiled: 3 };

/**
 * On a processor, llama.cpp computes attention in tiles once a pass has 64 tokens, which is several
 * times as fast. So a short pass over a long context ends sooner if it starts early enough to fill
 * a tile. Returns how many tokens the pass should have.
 */
export function fastestPassLength(unreadTokens: number, contextTokens: number, modelWidth: number): number {
  if (unreadTokens >= TILE_TOKENS || contextTokens < TILE_TOKENS) return unreadTokens;
  const { untiled, tiled } = SLOWDOWN;
  const attention = contextTokens / (CONTEXT_PER_WIDTH * modelWidth);
  const asItIs = unreadTokens * (1 + untiled * attention);
  const asOneTile = TILE_TOKENS * (1 + tiled * attention);
  return asOneTile < asItIs ? TILE_TOKENS : unreadTokens;
}
