import type { Dtype } from '../../config/types.js';
import type { ChatRequest, RenderedChats } from '../../scoring/chat-template.js';
import type { ChatLayout } from '../../scoring/layout.js';
import type { Pin } from '../backend.js';
import { splitRevision } from '../revision.js';

/** A Hub id with its commit, or a folder. An adapter has a revision either way, since that names its base's. */
export interface ModelSource {
  model: string;
  revision?: string;
}

export interface Environment {
  device: string;
  deviceNames: string[];
  /** Why PyTorch can't use a GPU that the machine has. */
  gpuFault: string | null;
  python: string;
  torch: string;
  transformers: string;
}

export interface Description {
  parameters: number;
  positions: number | null;
  window: number | null;
  /** Null where config.json names none of ours. */
  dtype: Dtype | null;
  quantization: string | null;
  encoderDecoder?: boolean;
  /** It squashes its attention's logits, as Gemma 2 does. */
  attentionCap?: boolean;
}

/** How a tokenizer differs from the one that scoring version 1 had for the same files. */
export interface TokenizerChanges {
  /** That one was built otherwise, so some texts may have had other tokens. */
  rebuilt: boolean;
  /** That one drew its tokens at random. */
  sampled: boolean;
  /** There are texts that it can't write, which version 1 didn't look for. */
  lossy: boolean;
  startToken: number | null;
  formerStartToken: number | null;
}

export interface TokenizerFacts {
  startToken: number;
  addedStart: number[];
  namedStart: number;
  /** No token of the vocabulary reaches across the cuts of pieces.ts. */
  separable: boolean;
}

export interface Loaded extends TokenizerFacts {
  passTokens: number;
  /** The lengths past which some layer may no longer see the whole text, smallest first. */
  windows: number[];
  /** Sentences that go on from the model's name, such as that it is offloaded. */
  warnings: string[];
}

/**
 * The ways to score a tree, fastest first: whole; in batches that go on from a copy of their shared start's state; in
 * batches of whole texts; and one text at a time, which the others are checked against.
 */
export type Path = 'tree' | 'states' | 'batches' | 'alone';

/** What the probe found. */
export interface Verdict {
  path: Path;
  /** Why the path before it can't be used. */
  fault: string | null;
  /** The mean error in a token's log-probability that the model's dtype gives. Null where that gives NaN. */
  rounding: number | null;
}

/** Operations a second, by library. */
export type ProductRates = Record<string, number>;

export interface EncodedScores {
  /** Base64 float32. */
  logprobs: string;
  /** Base64 bytes, where `wants_top` asked for them. */
  top?: string;
  seconds: number;
}

/** The methods of engine/spellsweep_engine/session.py. */
export interface Operations {
  environment: { args: Record<string, never>; result: Environment };
  weights_room: { args: Record<string, never>; result: number };
  time_products: { args: Record<string, never>; result: ProductRates };
  resolve: { args: ModelSource; result: string };
  /** Checks a folder, and gives the one that holds the files: in a Hub cache, that is a snapshot. */
  locate: { args: { folder: string }; result: string };
  /** Null for a model that is no adapter. `pinned` is a base revision to keep. A folder has no `revision`. */
  find_base: {
    args: ModelSource & { pinned?: string };
    result: { model: string; revision: string | null } | null;
  };
  download: { args: ModelSource; result: null };
  /** How two copies of a folder's weights differ, or null where they are the same. */
  find_difference: { args: { read: string[]; others: string[] }; result: string | null };
  describe: { args: ModelSource; result: Description };
  stored_dtype: { args: ModelSource; result: Dtype };
  load: { args: ModelSource & { dtype: Dtype; parameters: number; rates: ProductRates }; result: Loaded };
  /** Loads a tokenizer alone, for a process that holds no model. */
  load_tokenizer: { args: ModelSource; result: TokenizerFacts };
  tokenizer_facts: { args: Record<string, never>; result: TokenizerFacts };
  tokenizer_changes: { args: ModelSource; result: TokenizerChanges };
  /** Runs one of the tokenizer's operations with the tokenizer of scoring version 1. */
  formerly: { args: { op: string; args: object }; result: unknown };
  /** The texts that have a character which the tokenizer lacks. */
  unwritable: { args: { texts: string[]; as_targets: boolean }; result: string[] };
  /** With `special`, a special token's name in a text becomes that token. */
  tokenize: { args: { texts: string[]; special?: boolean }; result: number[][] };
  tokenize_sides: { args: { contexts: string[]; answers: string[] }; result: TokenizedSides };
  decode: { args: { texts: number[][] }; result: string[] };
  cut_points: { args: { texts: string[]; limit: number }; result: (number | null)[] };
  /** Renders with a model's tokenizer alone. `render_chats` uses the loaded model's. */
  describe_chats: { args: ModelSource & { chats: ChatRequest[] }; result: RenderedChats };
  render_chats: { args: { chats: ChatRequest[] }; result: RenderedChats };
  alias_special_tokens: { args: { parts: string[] }; result: Pick<ChatLayout, 'parts' | 'startToken'> };
  /** `sentence` begins with the start token. The texts reach past `window`, and have at most `longest` tokens. */
  probe: {
    args: { sentence: number[]; longest: number; window: number; first_path: Path; pass_tokens: number };
    result: Verdict;
  };
  probe_answers: { args: { contexts: number[][]; answer: number[]; pass_tokens: number }; result: Verdict };
  /** The tree's columns are base64 int32. */
  score: {
    args: { tree: string[]; path: Path; pass_tokens: number; wants_top?: boolean };
    result: EncodedScores & { tokens: number };
  };
  /** An encoder-decoder's log-probability of each token of each context's answers, in their order. */
  score_answers: {
    args: { contexts: number[][]; answers: number[][][]; pass_tokens: number; wants_top?: boolean };
    result: EncodedScores;
  };
  load_generator: { args: ModelSource; result: GeneratorFacts };
  generate: { args: { texts: string[]; options: GenerateOptions }; result: string[] };
}

/** For an encoder-decoder: contexts with the tokenizer's own special tokens, and answers without. */
export interface TokenizedSides {
  contexts: number[][];
  answers: number[][];
}

export interface GeneratorFacts {
  /** A translation model such as NLLB, which is told its languages by tokens and follows no instruction. */
  takesLanguageCodes: boolean;
}

export interface ChatMessage {
  role: 'user' | 'assistant';
  content: string;
}

export interface GenerateOptions {
  /** The most new tokens for each text. */
  limits: number[];
  /** The messages before each text, for a chat model. */
  briefing?: ChatMessage[];
  source_language?: string;
  target_language?: string;
}

export function sourceOf({ id, folder, revision }: Pick<Pin, 'id' | 'folder' | 'revision'>): ModelSource {
  return folder && !splitRevision(revision).base ? { model: folder } : { model: folder ?? id, revision };
}
