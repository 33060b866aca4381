// A task's metrics as sums over its rows, so that one resample of the rows serves them all.
import { isAccuracy, type Metric } from '../config/metrics.js';
import type { TaskKind } from '../config/types.js';
import { goldIndex, isRight, type SampleRow } from '../datasets/sample.js';
import { cellPrompt, type CellPrompt } from '../prompts/cell-prompt.js';
import type { Frame } from '../prompts/frame.js';
import { answerTexts, renderCell } from '../prompts/render.js';
import { defaultSeparator } from '../prompts/separator.js';
import type { CellValues, MeasuredTask } from './measured-task.js';

/** A number that follows from the sums of some columns, each with a value for every row of the sample. */
export interface Statistic {
  columns: Float64Array[];
  of(sums: number[]): number;
}

/** Besides a task's own metrics, these go into the suite. */
export type StatisticName = Metric | 'bitsPerByte' | 'chance';
export type Statistics = Partial<Record<StatisticName, Statistic>>;

/** What a user's task of each kind gets. */
const USUAL_METRICS: Record<TaskKind, Metric[]> = {
  classification: ['acc'],
  choice: ['acc', 'acc_norm'],
  completion: ['acc', 'perplexity'],
  text: ['perplexity', 'word_perplexity', 'byte_perplexity', 'bits_per_byte'],
  word: [],
};

export function metricsOf({ kind, harness }: MeasuredTask): Metric[] {
  return harness?.metrics ?? USUAL_METRICS[kind];
}

/** The harness counts a row that names no option of its own as wrong. Elsewhere such a row is unlabelled. */
export function isJudged(row: SampleRow): boolean {
  return goldIndex(row) !== undefined || row.right !== undefined;
}

/** The statistics of one prompt. A metric that is undefined on this data is left out. */
export function promptStatistics(measured: MeasuredTask, values: CellValues, prompt: number): Statistics {
  const { kind, frame, sample, grid } = measured;
  const { rows } = sample;
  const cells = values.prompts[prompt];
  const own = cellPrompt(measured.prompts[prompt]);
  const column = (read: (row: SampleRow, at: number) => number): Float64Array => {
    const filled = new Float64Array(rows.length);
    for (let at = 0; at < rows.length; at++) if (isJudged(rows[at])) filled[at] = read(rows[at], at);
    return filled;
  };
  const ofGold = (read: (row: SampleRow, at: number) => number): Float64Array =>
    column((row, at) => (goldIndex(row) === undefined ? 0 : read(row, at)));
  const first = (at: number): number => (at * grid.prompts + prompt) * grid.labels;
  const ones = column(() => 1);
  const mean = (sums: Float64Array): Statistic => ({
    columns: [sums, ones],
    of: ([sum, count]) => sum / count,
  });
  const score = ofGold((_, at) => cells.score[at]);
  const perplexity = (by: Float64Array): Statistic => ({
    columns: [score, by],
    of: ([sum, size]) => Math.exp(-sum / size),
  });
  const bytes = ofGold(kind === 'text' ? (row) => row.size?.bytes ?? 0 : answerBytes(frame, own, rows[0]));
  const bits: Statistic = { columns: [score, bytes], of: ([sum, size]) => -sum / size / Math.LN2 };
  /** The accuracy where each answer's score is changed first. */
  const accuracyBy = (change: (score: number, text: string, slot: number) => number): Statistic =>
    mean(
      column((row, at) => {
        let [best, highest] = [0, -Infinity];
        answerTexts(frame, own, row).forEach((text, answer) => {
          const value = change(grid.labelLogprobs[first(at) + answer], text, first(at) + answer);
          if (value > highest) [best, highest] = [answer, value];
        });
        return Number(isRight(row, best));
      }),
    );
  // A row without a right option is a class of its own, which is never predicted.
  const goldClass = (row: SampleRow): number => row.gold ?? grid.labels;
  const confusion = (): Float64Array[] =>
    Array.from({ length: grid.labels + 1 }, (_, label) => [
      column((row) => Number(goldClass(row) === label)),
      column((_, at) => Number(cells.prediction[at] === label)),
      column((row, at) => Number(goldClass(row) === label && cells.prediction[at] === label)),
    ]).flat();
  const isBinary = (): boolean => rows.every((row, at) => goldClass(row) < 2 && cells.prediction[at] < 2);

  const makers: Record<Metric, () => Statistic | undefined> = {
    acc: () => (cells.accuracy.includes(NaN) ? undefined : mean(column((_, at) => cells.accuracy[at]))),
    acc_norm: () => accuracyBy((value, text) => value / [...text].length),
    acc_bytes: () => accuracyBy((value, text) => value / Buffer.byteLength(text)),
    acc_mutual_info: () => accuracyBy((value, _, slot) => value - (grid.aloneLogprobs?.[slot] ?? NaN)),
    f1: () => (isBinary() ? { columns: confusion().slice(3, 6), of: f1Of } : undefined),
    mcc: () => ({ columns: confusion(), of: matthewsOf }),
    perplexity: () => perplexity(kind === 'text' ? column((_, at) => grid.labelTokens[first(at)]) : ones),
    word_perplexity: () => perplexity(column((row) => row.size?.words ?? 0)),
    byte_perplexity: () => perplexity(bytes),
    bits_per_byte: () => bits,
  };
  // A prompt's own accuracies are given whatever the task's metrics are.
  const names = new Set([...metricsOf(measured), ...USUAL_METRICS[kind].filter(isAccuracy)]);
  return {
    ...Object.fromEntries([...names].map((name) => [name, makers[name]()])),
    bitsPerByte: bits,
    chance: mean(column((row) => chanceOf(kind, row, grid.labels))),
  };
}

/** How often a blind choice is right. */
function chanceOf(kind: TaskKind, row: SampleRow, labels: number): number {
  if (kind === 'classification') return 1 / labels;
  const { options } = row;
  return options ? options.filter((_, option) => isRight(row, option)).length / options.length : 0;
}

/** Of the second class, as in scikit-learn. */
function f1Of([gold, predicted, right]: number[]): number {
  return right === 0 ? 0 : (2 * right) / (gold + predicted);
}

/** From each class's counts of gold, predicted and right rows, as in scikit-learn. */
function matthewsOf(counts: number[]): number {
  let [rows, right, both, golds, predictions] = [0, 0, 0, 0, 0];
  for (let at = 0; at < counts.length; at += 3) {
    const [gold, predicted] = [counts[at], counts[at + 1]];
    rows += gold;
    right += counts[at + 2];
    both += gold * predicted;
    golds += gold ** 2;
    predictions += predicted ** 2;
  }
  const spread = Math.sqrt((rows ** 2 - golds) * (rows ** 2 - predictions));
  return spread === 0 ? 0 : (right * rows - both) / spread;
}

/** Gives the bytes of a row's right answer as it is scored in plain text, with the separator before it. */
function answerBytes(frame: Frame, prompt: CellPrompt, like: SampleRow): (row: SampleRow) => number {
  const bare = { ...frame, demonstrations: undefined };
  const rendered = (row: SampleRow): number => {
    const pairs = renderCell(bare, prompt, row).flatMap(({ context, answers }) =>
      answers.map((answer) => (frame.separator ?? defaultSeparator(context)) + answer),
    );
    return Buffer.byteLength(pairs[goldIndex(row) ?? 0]);
  };
  // Rendering every cell takes long, and is needed only where a row's own text may stand at the join.
  const [one, other] = ['a', '('].map((text) => {
    const fields = like.fields && Object.fromEntries(Object.keys(like.fields).map((name) => [name, text]));
    return renderCell(bare, prompt, { input: text, fields, options: like.options && [text, text] });
  });
  const ending = one[0].context.slice(-2);
  if (frame.harness || one.length > 1 || ending !== other[0].context.slice(-2)) return rendered;
  const separator = Buffer.byteLength(frame.separator ?? defaultSeparator(ending));
  return (row) => separator + Buffer.byteLength(answerTexts(frame, prompt, row)[goldIndex(row) ?? 0]);
}
