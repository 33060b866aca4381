// The metrics of lm-evaluation-harness that spellsweep computes, and how a task or a group names them.
import type { LmEvalSource } from './types.js';

/** The one release whose rules spellsweep follows. */
export const HARNESS_VERSION = '0.4.13';

export const METRICS_OF_OUTPUT = {
  multiple_choice: ['acc', 'acc_norm', 'acc_bytes', 'acc_mutual_info', 'f1', 'mcc'],
  loglikelihood: ['acc', 'perplexity'],
  loglikelihood_rolling: ['word_perplexity', 'byte_perplexity', 'bits_per_byte'],
} as const;

export type Metric = (typeof METRICS_OF_OUTPUT)[keyof typeof METRICS_OF_OUTPUT][number];

export function isHigherBetter(metric: string): boolean {
  return !/perplexity|bits/.test(metric);
}

/** Whether it is a share of the rows. */
export function isAccuracy(metric: string): boolean {
  return metric.startsWith('acc');
}

/** What a run keeps of a task that the harness built. */
export interface HarnessTask {
  /** What the config asked for, and the name that it gave that. */
  entry: LmEvalSource & { as: string; seed: number; shots?: number; limit?: number };
  /** The harness's own name for it. */
  task: string;
  version?: string | number;
  shots: number;
  delimiter: string;
  metrics: Metric[];
  /** The task's other metrics, which need its own Python or which spellsweep lacks. */
  leftOut?: string[];
}

/** A group of the harness. */
export interface Group {
  name: string;
  /** Its own tasks and groups. */
  children: string[];
  /** All tasks below it. */
  tasks: string[];
  /** The metrics that it averages, by its tasks' rows or else evenly. */
  metrics: { name: string; bySize: boolean }[];
}
