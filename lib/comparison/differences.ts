import { mean } from 'simple-statistics';
import { percentileInterval, resamples } from '../analysis/bootstrap.js';
import { meanAt } from '../analysis/cell-values.js';
import type { Interval, Measure } from '../analysis/summary.js';
import { sumOf } from '../lists.js';
import type { ChangedPredictions, Difference } from './comparison.js';
import { meansOver, type Places, type SharedCells } from './shared-cells.js';

/** A figure of the whole pool, with each shared prompt's part in it. */
export interface Pooled<T> {
  pool: T;
  byPrompt: number[];
}

export function pairedDifference(
  shared: SharedCells,
  rows: Places[],
  measure: Measure | 'perplexity',
): Pooled<Difference> {
  const { byRow, byPrompt } = meansOver(shared, rows, measure, (base, run) => run - base);
  const pool = {
    base: mean(meansOver(shared, rows, measure, (base) => base).byRow),
    run: mean(meansOver(shared, rows, measure, (_, run) => run).byRow),
    difference: mean(byRow),
    interval: intervalOfMean(byRow),
  };
  return { pool, byPrompt };
}

/** Labels are told apart by their words, whatever their order. */
export function changedPredictions(shared: SharedCells): Pooled<ChangedPredictions> {
  const { base, run, rows } = shared;
  const counts = base.sample.labels.map(() => run.sample.labels.map(() => 0));
  const { byRow, byPrompt } = meansOver(shared, rows, 'prediction', (from, to) => {
    if (base.sample.labels[from] === run.sample.labels[to]) return 0;
    counts[from][to]++;
    return 1;
  });
  const moves = base.sample.labels
    .flatMap((from, row) => run.sample.labels.map((to, column) => ({ from, to, cells: counts[row][column] })))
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
function intervalOfMean(byRow: number[]): Interval | undefined {
  if (byRow.length < 2) return undefined;
  const column = Float64Array.from(byRow);
  return percentileInterval(Array.from(resamples([...byRow.keys()]), (rows) => meanAt(column, rows)));
}
