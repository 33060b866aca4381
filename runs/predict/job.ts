import { optionNames } from '../../lib/analysis/measured-task.js';
import type { Label } from '../../lib/config/types.js';
import type { Sample, SampleRow } from '../../lib/datasets/sample.js';
import type { Calibration } from '../../lib/selection/choices.js';
import type { PredictionFit } from '../../lib/selection/prediction-fit.js';
import type { Run } from '../catalog/run.js';
import { distinctExamples } from '../spec/cells.js';

/** Some rows of a file, in order. They are scored, counted and written with no other chunk in memory. */
export interface Chunk {
  /** The blob of a `Sample` with those that have text. */
  sample: string;
  /** The blob that has each one's gold answer, or null. It is kept apart, so that nothing can learn from it. */
  golds?: string;
  /** How many distinct examples they are. */
  examples: number;
  /** Where its shards go. The first chunk has none: its shards lie among those of other runs. */
  folder?: string;
}

/** All that a run of `predict` is to do. Its spec's task holds the first chunk, and every prompt that it may use. */
export interface Job {
  /** As the user wrote them. Other words may be scored for them. A choice task has none. */
  labels: Label[];
  /** What the answers are called: those labels' words, or the options' letters. */
  classes: string[];
  chunks: Chunk[];
  rows: { labelled: number; skipped: number };
  /** The blob of the `Sample` that the fit is learnt from. Only the rows of `--train` have a gold answer. */
  sample: string;
  /** How many of its distinct examples are not in the file. */
  foreignExamples: number;
  /** For an ensemble: the blob of a part of that sample, on which the whole pool is tried. */
  trial?: string;
  /** The fit, where another run has learnt it. */
  fit?: PredictionFit;
  /** The run that the fit, or its sample, comes from. */
  learntBy?: string;
  /** The blob of the rows whose labels chose its prompts in earlier runs, where its sample lacks them. */
  learntEarlier?: string;
  /** The classes' shares, where the user has stated them. */
  priors?: number[];
  /** A row whose likeliest answer has a lower probability gets none. */
  minConfidence?: number;
  warnings: string[];
}

/** Whether the fit is still to be learnt from the scores of the sample's rows. */
export function scoresSample({ fit, trial }: Job, calibration: Calibration): boolean {
  return !fit && (trial !== undefined || calibration === 'cbm');
}

export async function learntEarlier({ store }: Run, job: Job): Promise<SampleRow[]> {
  return job.learntEarlier ? store.getBlob<SampleRow[]>(job.learntEarlier) : [];
}

export function classesFor(labels: Label[], mostOptions: number): string[] {
  return labels.length > 0 ? labels.map(({ word }) => word) : optionNames(mostOptions);
}

export function mostOptionsIn({ rows }: Pick<Sample, 'rows'>): number {
  return rows.reduce((most, { options = [] }) => Math.max(most, options.length), 0);
}

/** A run of the first release is one chunk, which is also its sample. */
export async function jobOf({ store, spec }: Run): Promise<Job> {
  if (spec.prediction?.job) return store.getBlob<Job>(spec.prediction.job);
  const [{ sample: blob }] = spec.tasks;
  const sample = await store.getBlob<Sample>(blob);
  const labels = sample.labels.map((word) => ({ value: word, word }));
  return {
    labels,
    classes: classesFor(labels, mostOptionsIn(sample)),
    chunks: [{ sample: blob, examples: distinctExamples(sample).examples.length }],
    rows: { labelled: sample.rows.length, skipped: sample.skipped },
    sample: blob,
    foreignExamples: 0,
    warnings: [],
  };
}
