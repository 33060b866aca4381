import type { Interval } from '../analysis/summary.js';
import type { Prompt } from '../prompts/prompt.js';
import type { Calibration, SelectionSpec, Selector } from './choices.js';

// These are parts of a summary, which is stored for ever: add fields, never rename them.

export interface RankedPrompt extends Omit<Prompt, 'text'> {
  /** Unfilled. */
  prompt: string;
  /** The rows that ranked it. A race drops prompts early, and means over different rows don't compare. */
  examples: number;
  perplexity: number;
  /** The mean length of its contexts. */
  tokens: number;
  /** The selector's value. The lowest perplexity wins, and the highest of any other. */
  value: number;
  /** Its value less the best prompt's, on the rows that both were scored on. */
  gap: number;
}

export interface SelectedPrompt extends RankedPrompt {
  /** All that the model reads, with `{input}` where the input goes. */
  context: string;
  /** The share of resamples of the rows in which it beats the next prompt. Null for the last, or a single row. */
  confidence: number | null;
}

/** One way to choose a prompt, and the accuracy of its choice. */
export interface Contender {
  /** `raced` is a race's winner. `average` and `seeds` are means over prompts, and `best` is found in hindsight. */
  choice: Selector | 'raced' | 'average' | 'seeds' | 'best';
  /** Applied both to the choice and to the answers. */
  calibration: Calibration;
  accuracy: number;
  /** Wilson's, at 95%. */
  interval: Interval;
  /** Places in the pool: what each fold of the rows chose. */
  prompts?: number[];
}

export interface SelectorComparison {
  /** The rows that each choice was made on. */
  choosingRows: number;
  /** The labelled rows behind each accuracy. */
  judgedRows: number;
  contenders: Contender[];
}

/** What a run of `select` found. */
export interface Selection extends SelectionSpec {
  model: string;
  task: string;
  labels: string[];
  /** Each `context` was scored as the user's turn of a chat, and any shots in it as earlier turns. */
  chat?: true;
  /** The size of the sample. */
  examples: number;
  /** The best k, best first. */
  selected: SelectedPrompt[];
  /** The whole pool, best first. */
  ranking: RankedPrompt[];
  /** Null without labelled rows. */
  comparison: SelectorComparison | null;
}
