import type { Dtype, Fingerprint, ModelConfig } from '../config/types.js';
import { InputError } from '../errors.js';
import type { AnswerPlace } from '../scoring/answer-place.js';
import type { Cells } from '../scoring/cells.js';
import type { Fault } from '../scoring/faults.js';
import type { Grid } from '../scoring/grid.js';

/**
 * Raise it when a change to the method would give other numbers for the same cell. Then say in lib/scoring/faults.ts
 * which cells those are, so that all others are reused.
 */
export const SCORING_VERSION = 2;

/** A model fixed to one revision and dtype, with what planning needs to know of it. */
export interface Pin {
  id: string;
  folder?: string;
  /** A Hub commit, or a folder's content hash. An adapter's also holds its base's. */
  revision: string;
  /** Where an adapter's base is a folder. */
  baseFolder?: string;
  dtype: Dtype;
  quantization?: string;
  /** 0 where a served model's files don't say. */
  parameters: number;
  /** The most tokens in a text, with the start token. */
  positions: number;
  /** Texts longer than this can't share their prefixes. */
  window?: number;
  /** The engine scores it with an encoder and a decoder. What others need to know of that is in the next two. */
  encoderDecoder?: true;
  /** It gives no probability of a context, as an encoder-decoder doesn't. Its cells hold only label scores. */
  noPerplexity?: true;
  /** It computes each context whole, even where contexts start alike. */
  noSharing?: true;
  /** The kind of device on the model's pool: it sizes the shards. */
  device: string;
  /** The step that a trainer recorded in the folder. No cell depends on it. */
  trainingStep?: number;
  /** From the config: score its tasks as chats, unless a task says otherwise. */
  chat?: boolean;
  /** Absent from the first release's pins, whose chats were scored right after the template's header. */
  answerPlaces?: AnswerPlaces;
  /** Part of its cells' identity. Absent means 1. */
  scoringVersion?: number;
  /** The faults that version 1 had with this revision, as far as its files tell. */
  corrected?: Fault[];
  /** Sizes the shards in place of `device` and `parameters`, where the model runs on hardware that is not the pool's. */
  tokensPerSecond?: number;
  server?: Served;
}

/** The forms of request that servers take: lists of prompts in token ids, one such prompt, or one text. */
export type Dialect = 'batches' | 'single' | 'text';

/** How a served model is reached, and known again. */
export interface Served {
  endpoint: string;
  /** The server's name for the model. */
  name: string;
  dialect: Dialect;
  /** The tokens of the text whose values are the fingerprint. */
  probe: number[];
  fingerprint: Fingerprint;
  /** Where the server takes fewer tokens in a prompt than its positions leave room for. */
  longestPrompt?: number;
  /** In the second release's pins: the server's model may not be the one that the id names. */
  doubt?: string;
}

/** Where a model's chat template puts an answer. It is empty for a model without a usable template. */
export interface AnswerPlaces {
  zeroShot?: AnswerPlace;
  fewShot?: AnswerPlace;
}

export interface Scored {
  grid: Grid;
  /** The work done, in tokens that went through the model. */
  tokens: number;
  /** How many of the `stored` cells proved right, and were not computed. */
  reused?: number;
  /** Something that the user should know, such as that a slower path was taken. */
  note?: string;
  /** What did the work. It is stored with the shard. */
  metadata: Record<string, string>;
}

/** Runs models. Nothing above a backend knows how it tokenizes, batches or reaches them. */
export interface Backend {
  /** Fixes a model's revision and dtype, without loading it. `earlier` is its last pin in the run's store. */
  pin(model: ModelConfig, earlier?: Pin, signal?: AbortSignal): Promise<Pin>;
  /** Measures every example with every prompt, by the rules of docs/method.md. A bad cell throws a `CellError`. */
  score(pin: Pin, cells: Cells, signal?: AbortSignal): Promise<Scored>;
}

/** No task can be scored with this model as it is named or stored. */
export class ModelError extends InputError {
  override name = 'ModelError';
  constructor(id: string, reason: string) {
    super(`Can't use the model ${id}: ${reason}`);
  }
}
