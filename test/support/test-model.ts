import { existsSync, mkdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { writeGguf, type MetadataValue, type Tensor } from "./gguf-writer.ts";
import { download, downloadJson, readSafetensors, TEST_MODELS_FOLDER } from "./hub-files.ts";

/**
 * The real model behind the tests and benchmarks: SmolLM2 Instruct (Hugging Face, Apache-2.0).
 * It is converted from the publisher's own weights, so the tests need no Python and no third-party build.
 */
const DEFAULT_NAME = "SmolLM2-135M-Instruct";
const TOKEN_TYPE = { normal: 1, control: 3 };
const Q8_FILE_TYPE = 7;

const TENSOR_NAMES: Record<string, string> = {
  embed_tokens: "token_embd",
  norm: "output_norm",
  input_layernorm: "attn_norm",
  post_attention_layernorm: "ffn_norm",
  q_proj: "attn_q",
  k_proj: "attn_k",
  v_proj: "attn_v",
  o_proj: "attn_output",
  gate_proj: "ffn_gate",
  up_proj: "ffn_up",
  down_proj: "ffn_down",
};

interface Config {
  hidden_size: number;
  intermediate_size: number;
  max_position_embeddings: number;
  num_attention_heads: number;
  num_key_value_heads: number;
  num_hidden_layers: number;
  rms_norm_eps: number;
  rope_theta: number;
  bos_token_id: number;
  eos_token_id: number;
}

interface Tokenizer {
  added_tokens: { id: number }[];
  model: { vocab: Record<string, number>; merges: (string | string[])[] };
}

/** llama.cpp rotates neighbouring rows of a head, where the published weights pair its two halves. */
function interleaveHeads(values: Float32Array, [rows, columns]: number[], heads: number) {
  const result = new Float32Array(values.length);
  const headRows = rows! / heads;
  for (let row = 0; row < rows!; row++) {
    const within = row % headRows;
    const source = row - within + (within % 2) * (headRows / 2) + Math.floor(within / 2);
    result.set(values.subarray(source * columns!, (source + 1) * columns!), row * columns!);
  }
  return result;
}

function readTensors(file: Buffer, config: Config): Tensor[] {
  const headCounts: Record<string, number> = {
    q_proj: config.num_attention_heads,
    k_proj: config.num_key_value_heads,
  };
  return readSafetensors(file).map(({ key, shape, bytes }) => {
    // A bfloat16 is the upper half of a float32.
    const bits = new Uint32Array(bytes.length / 2);
    for (let i = 0; i < bits.length; i++) bits[i] = bytes.readUInt16LE(2 * i) << 16;
    const values = new Float32Array(bits.buffer);
    const part = key.split(".").at(-2)!;
    const layer = /layers\.(\d+)/.exec(key)?.[1];
    const heads = headCounts[part];
    return {
      name: `${layer === undefined ? "" : `blk.${layer}.`}${TENSOR_NAMES[part]}.weight`,
      shape,
      values: heads === undefined ? values : interleaveHeads(values, shape, heads),
    };
  });
}

function describe(name: string, config: Config, tokenizer: Tokenizer, chatTemplate: string) {
  const tokens: string[] = [];
  for (const [token, id] of Object.entries(tokenizer.model.vocab)) tokens[id] = token;
  const control = new Set(tokenizer.added_tokens.map((token) => token.id));
  const types = tokens.map((_, id) => (control.has(id) ? TOKEN_TYPE.control : TOKEN_TYPE.normal));
  return {
    "general.architecture": "llama",
    "general.name": name,
    "general.file_type": { uint32: Q8_FILE_TYPE },
    "llama.block_count": { uint32: config.num_hidden_layers },
    "llama.context_length": { uint32: config.max_position_embeddings },
    "llama.embedding_length": { uint32: config.hidden_size },
    "llama.feed_forward_length": { uint32: config.intermediate_size },
    "llama.attention.head_count": { uint32: config.num_attention_heads },
    "llama.attention.head_count_kv": { uint32: config.num_key_value_heads },
    "llama.attention.layer_norm_rms_epsilon": { float32: config.rms_norm_eps },
    "llama.rope.freq_base": { float32: config.rope_theta },
    "llama.rope.dimension_count": { uint32: config.hidden_size / config.num_attention_heads },
    "llama.vocab_size": { uint32: tokens.length },
    "tokenizer.ggml.model": "gpt2",
    "tokenizer.ggml.pre": "smollm",
    "tokenizer.ggml.tokens": tokens,
    "tokenizer.ggml.token_type": { int32s: types },
    "tokenizer.ggml.merges": tokenizer.model.merges.map((merge) => [merge].flat().join(" ")),
    "tokenizer.ggml.bos_token_id": { uint32: config.bos_token_id },
    "tokenizer.ggml.eos_token_id": { uint32: config.eos_token_id },
    "tokenizer.ggml.add_bos_token": false,
    "tokenizer.chat_template": chatTemplate,
  } satisfies Record<string, MetadataValue>;
}

/** Returns the path of the test model, downloading and converting it on first use. */
export async function fetchTestModel(name = DEFAULT_NAME): Promise<string> {
  const path = join(TEST_MODELS_FOLDER, `${name}-Q8_0.gguf`);
  if (existsSync(path)) return path;

  console.error(`Fetching the test model ${name} into ${TEST_MODELS_FOLDER}`);
  const repository = `HuggingFaceTB/${name}`;
  const config = await downloadJson<Config>(repository, "config.json");
  const tokenizer = await downloadJson<Tokenizer>(repository, "tokenizer.json");
  const settings = await downloadJson<{ chat_template: string }>(repository, "tokenizer_config.json");
  const tensors = readTensors(await download(repository, "model.safetensors"), config);
  mkdirSync(TEST_MODELS_FOLDER, { recursive: true });
  writeGguf(`${path}.part`, describe(name, config, tokenizer, settings.chat_template), tensors);
  renameSync(`${path}.part`, path);
  return path;
}
