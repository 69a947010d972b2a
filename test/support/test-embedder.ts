import { existsSync, mkdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { writeGguf, type MetadataValue, type Tensor } from "./gguf-writer.ts";
import { download, downloadJson, readSafetensors, TEST_MODELS_FOLDER } from "./hub-files.ts";

/** The real embedding model behind the tests (Sentence Transformers, Apache-2.0), converted from the publisher's weights. */
const REPOSITORY = "sentence-transformers/all-MiniLM-L6-v2";
const MEAN_POOLING = 1;
const TOKEN_TYPE = { normal: 1, control: 3 };

const TENSOR_NAMES: Record<string, string> = {
  "embeddings.word_embeddings": "token_embd",
  "embeddings.position_embeddings": "position_embd",
  "embeddings.token_type_embeddings": "token_types",
  "embeddings.LayerNorm": "token_embd_norm",
  "attention.self.query": "attn_q",
  "attention.self.key": "attn_k",
  "attention.self.value": "attn_v",
  "attention.output.dense": "attn_output",
  "attention.output.LayerNorm": "attn_output_norm",
  "intermediate.dense": "ffn_up",
  "output.dense": "ffn_down",
  "output.LayerNorm": "layer_output_norm",
};

type Config = Record<
  | "hidden_size"
  | "intermediate_size"
  | "max_position_embeddings"
  | "num_attention_heads"
  | "num_hidden_layers"
  | "layer_norm_eps"
  | "type_vocab_size",
  number
>;

function readTensors(file: Buffer): Tensor[] {
  return readSafetensors(file).flatMap(({ key, shape, bytes }) => {
    const [, layer, part, kind] = /^(?:encoder\.layer\.(\d+)\.)?(.+)\.(weight|bias)$/.exec(key) ?? [];
    const name = TENSOR_NAMES[part ?? ""];
    if (name === undefined) return [];
    const values = new Float32Array(Uint8Array.from(bytes).buffer);
    return [
      {
        name: `${layer === undefined ? "" : `blk.${layer}.`}${name}.${kind}`,
        shape,
        values,
        isExact: name === "token_types" || name === "position_embd",
      },
    ];
  });
}

function describe(config: Config, vocabulary: string[]) {
  const isMark = (token: string) => /^\[.+\]$/.test(token);
  // llama.cpp marks where a word begins, and the published vocabulary where it goes on.
  const tokens = vocabulary.map((token) =>
    isMark(token) ? token : token.startsWith("##") ? token.slice(2) : `▁${token}`,
  );
  const idOf = (token: string) => ({ uint32: vocabulary.indexOf(token) });
  return {
    "general.architecture": "bert",
    "bert.block_count": { uint32: config.num_hidden_layers },
    "bert.context_length": { uint32: config.max_position_embeddings },
    "bert.embedding_length": { uint32: config.hidden_size },
    "bert.feed_forward_length": { uint32: config.intermediate_size },
    "bert.attention.head_count": { uint32: config.num_attention_heads },
    "bert.attention.layer_norm_epsilon": { float32: config.layer_norm_eps },
    "bert.attention.causal": false,
    "bert.pooling_type": { uint32: MEAN_POOLING },
    "tokenizer.ggml.model": "bert",
    "tokenizer.ggml.tokens": tokens,
    "tokenizer.ggml.token_type": {
      int32s: vocabulary.map((token) => (isMark(token) ? TOKEN_TYPE.control : TOKEN_TYPE.normal)),
    },
    "tokenizer.ggml.token_type_count": { uint32: config.type_vocab_size },
    "tokenizer.ggml.bos_token_id": idOf("[CLS]"),
    "tokenizer.ggml.seperator_token_id": idOf("[SEP]"),
    "tokenizer.ggml.unknown_token_id": idOf("[UNK]"),
    "tokenizer.ggml.padding_token_id": idOf("[PAD]"),
  } satisfies Record<string, MetadataValue>;
}

/** Returns the path of the test embedder, downloading and converting it on first use. */
export async function fetchTestEmbedder(): Promise<string> {
  const path = join(TEST_MODELS_FOLDER, "all-MiniLM-L6-v2-Q8_0.gguf");
  if (existsSync(path)) return path;
  const config = await downloadJson<Config>(REPOSITORY, "config.json");
  const vocabulary = (await download(REPOSITORY, "vocab.txt")).toString().trimEnd().split("\n");
  const tensors = readTensors(await download(REPOSITORY, "model.safetensors"));
  mkdirSync(TEST_MODELS_FOLDER, { recursive: true });
  writeGguf(`${path}.part`, describe(config, vocabulary), tensors);
  renameSync(`${path}.part`, path);
  return path;
}
