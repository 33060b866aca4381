import type { Dtype } from '../config/types.js';
import type { ChatLayout } from '../scoring/layout.js';
import type { GenerateOptions, GeneratorFacts } from './generator.js';

/** A Hub id with its commit, or a folder. */
export interface ModelSource {
  model: string;
  revision?: string;
}

export interface Environment {
  device: string;
  deviceNames: string[];
  python: string;
  torch: string;
  transformers: string;
}

export interface Description {
  parameters: number;
  positions: number | null;
  window: number | null;
  dtype: Dtype;
  quantization: string | null;
}

export interface Loaded {
  startToken: number;
  /** No token of the vocabulary reaches across the cuts of lib/scoring/pieces.ts. */
  separable: boolean;
  passTokens: number;
}

/** The methods of engine/spellsweep_engine/session.py. */
export interface Operations {
  environment: { args: Record<string, never>; result: Environment };
  resolve: { args: ModelSource; result: string };
  download: { args: ModelSource; result: null };
  describe: { args: ModelSource; result: Description };
  load: { args: ModelSource & { dtype: Dtype; parameters: number }; result: Loaded };
  tokenize: { args: { texts: string[] }; result: number[][] };
  cut_points: { args: { texts: string[]; limit: number }; result: (number | null)[] };
  chat_layout: { args: { turns: number }; result: ChatLayout };
  /** The tree's columns are base64 int32, and the log-probabilities base64 float32. */
  score: {
    args: { tree: string[]; plain: boolean; pass_tokens: number };
    result: { logprobs: string; seconds: number };
  };
  load_generator: { args: ModelSource; result: GeneratorFacts };
  generate: { args: { texts: string[]; options: GenerateOptions }; result: string[] };
}
