import { extent, mean, standardDeviation } from 'simple-statistics';
import { classesOf, meanAt, type MeasuredTask } from '../analysis/measured-task.js';
import type { Interval, Measure } from '../analysis/results.js';
import { percentileInterval, resamples } from '../analysis/statistics.js';
import { modelName } from '../config/types.js';
import { goldAnswer } from '../datasets/sample.js';
import { hashValue } from '../hash.js';
import { sumOf } from '../lists.js';
import { counted } from '../wording.js';
import type { ChangedPredictions, Difference, ResultComparison, Uncompared } from './comparison.js';
import {
  hasSameLabels,
  meansOver,
  sharedCells,
  tellsAnswers,
  type IndexPair,
  type SharedCells,
} from './shared-cells.js';
import type { Weighed } from './verdict.js';
import { evidenceIn, pairedRows } from './paired-rows.js';

/** With more examples, resampling takes long and gives the normal interval. */
const MOST_RESAMPLED = 20_000;
const NORMAL_95 = 1.959964;

/** A result's comparison before it has a verdict, which depends on the other results too. */
export type Unjudged = Omit<ResultComparison, 'judgedBy' | 'regression'> & Weighed;

/** Compares two results cell by cell, or says why they can't be. */
export function compareResult(base: MeasuredTask, run: MeasuredTask): Unjudged | Uncompared {
  const name = { model: modelName(run.model), task: run.task, language: run.language, seed: run.seed };
  if (base.kind !== run.kind) return { ...name, reason: 'The task is of another kind in each run.' };
  const shared = sharedCells(base, run);
  const { rows, labelled, prompts } = shared;
  if (rows.length === 0) return { ...name, reason: 'The runs share no example. Use the same data and seed.' };
  if (prompts.length === 0) return { ...name, reason: 'The runs share no prompt.' };

  const paired = pairedRows(shared);
  const score = labelled.length > 0 ? pairedDifference(shared, labelled, 'score') : null;
  const accuracy = paired.accuracy.length > 0 ? pairedDifference(shared, labelled, 'accuracy') : null;
  const changed = tellsAnswers(shared) && hasSameLabels(shared) ? changedPredictions(shared) : null;
  const unlike = whyPerplexitiesDontCompare(shared);
  const perplexity = unlike ? null : pairedDifference(shared, rows, 'perplexity');
  return {
    ...name,
    kind: run.kind,
    baseModel: modelName(base.model),
    revision: run.model.revision,
    baseRevision: base.model.revision,
    examples: rows.length,
    labelledExamples: labelled.length,
    evidence: evidenceIn(paired),
    accuracy: accuracy?.pool ?? null,
    score: score?.pool ?? null,
    perplexity: perplexity?.pool ?? null,
    changedPredictions: changed?.pool ?? null,
    prompts: prompts.map(([, inRun], index) => ({
      prompt: run.prompts[inRun].text,
      index: inRun,
      accuracy: accuracy?.byPrompt[index] ?? null,
      score: score?.byPrompt[index] ?? null,
      changed: changed?.byPrompt[index] ?? null,
    })),
    notes: [...notesOn(shared), ...(unlike ? [`Perplexities are not compared: ${unlike}.`] : [])],
  };
}

function whyPerplexitiesDontCompare(shared: SharedCells): string | undefined {
  const without = [shared.run, shared.base].find(({ model }) => model.noPerplexity);
  if (without) return `${without.model.id} gives none`;
  return hasSameTokens(shared) ? undefined : 'the runs scored different texts or tokens';
}

/** Perplexity is a mean over tokens, so another tokenizer puts it on another scale. */
function hasSameTokens(shared: SharedCells): boolean {
  const { base, run, rows } = shared;
  const wording = ({ frame }: MeasuredTask): string => hashValue([frame.template, frame.labels]);
  const { byRow } = meansOver(shared, rows, 'tokens', (inBase, inRun) => Number(inBase !== inRun));
  return wording(base) === wording(run) && !byRow.some(Boolean);
}

function notesOn(shared: SharedCells): string[] {
  const { base, run, rows, labelled, prompts } = shared;
  const goldOf = ({ sample }: MeasuredTask, row: number) => goldAnswer(sample.rows[row], sample.labels);
  const relabelled = labelled.filter(([inBase, inRun]) => goldOf(base, inBase) !== goldOf(run, inRun)).length;
  const part = (noun: string, both: number, inBase: number, inRun: number): string | false =>
    both < Math.max(inBase, inRun) &&
    `Compared on ${counted(both, `shared ${noun}`)}: the base has ${inBase}, the run ${inRun}.`;
  return [
    part('example', rows.length, base.grid.examples, run.grid.examples),
    part('prompt', prompts.length, base.grid.prompts, run.grid.prompts),
    hasSameLabels(shared)
      ? relabelled > 0 &&
        `The gold label differs on ${counted(relabelled, 'example')}. Each run is judged by its own.`
      : 'The label words differ, so predictions are not compared, and only accuracy is judged.',
    labelled.length === 0 && 'No shared example is labelled in both runs, so nothing is judged.',
  ].filter((note) => note !== false);
}

/** A figure of the whole pool, with each shared prompt's part in it. */
export interface Overall<T> {
  pool: T;
  byPrompt: number[];
}

function pairedDifference(
  shared: SharedCells,
  rows: IndexPair[],
  measure: Measure | 'perplexity',
): Overall<Difference> {
  const { byRow, byPrompt } = meansOver(shared, rows, measure, (base, run) => run - base);
  const pool = {
    base: mean(meansOver(shared, rows, measure, (base) => base).byRow),
    run: mean(meansOver(shared, rows, measure, (_, run) => run).byRow),
    difference: mean(byRow),
    interval: intervalOfMean(byRow),
  };
  return { pool, byPrompt };
}

/** Labels are told apart by their words, whatever their order, and options by their letters. A completion is right or wrong. */
export function changedPredictions(shared: SharedCells): Overall<ChangedPredictions> {
  const { base, run, rows } = shared;
  const isFree = run.kind === 'completion';
  const [before, after] = [base, run].map((own) => (isFree ? ['wrong', 'right'] : classesOf(own)));
  const counts = before.map(() => after.map(() => 0));
  const { byRow, byPrompt } = meansOver(shared, rows, isFree ? 'accuracy' : 'prediction', (from, to) => {
    if (before[from] === after[to]) return 0;
    counts[from][to]++;
    return 1;
  });
  const moves = before
    .flatMap((from, row) => after.map((to, column) => ({ from, to, cells: counts[row][column] })))
    .filter(({ cells }) => cells > 0)
    .sort((a, b) => b.cells - a.cells);
  const pool = {
    cells: sumOf(moves, ({ cells }) => cells),
    share: mean(byRow),
    interval: intervalOfMean(byRow),
    examples: byRow.filter((share) => share > 0).length,
    moves,
  };
  return { pool, byPrompt };
}

/** An example is drawn with all its prompts and both its runs, since they are not independent. */
export function intervalOfMean(byRow: number[]): Interval | undefined {
  if (byRow.length < 2) return undefined;
  if (byRow.length > MOST_RESAMPLED) {
    const [middle, [least, most]] = [mean(byRow), extent(byRow)];
    const margin = (NORMAL_95 * standardDeviation(byRow)) / Math.sqrt(byRow.length);
    return [Math.max(least, middle - margin), Math.min(most, middle + margin)];
  }
  const column = Float64Array.from(byRow);
  return percentileInterval(Array.from(resamples([...byRow.keys()]), (rows) => meanAt(column, rows)));
}
