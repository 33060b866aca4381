import { readFileSync } from 'node:fs';
import type { MeasuredTask } from '../../../lib/analysis/measured-task.js';
import { packagePath } from '../../../lib/paths.js';
import { emptyGrid } from '../../../lib/scoring/grid.js';
import { fitCalibration } from '../../../lib/selection/prediction-fit.js';
import { answered } from '../../../runs/predict/answers.js';

/** Made by test/reference/selector_values.py. */
export const reference = JSON.parse(
  readFileSync(packagePath('test/fixtures/selection/reference.json'), 'utf8'),
);

export function gridOf(scores, perplexity = []) {
  const grid = emptyGrid(scores.length, scores[0].length, scores[0][0].length);
  grid.labelLogprobs.set(scores.flat(2));
  grid.contextTokens.fill(1);
  grid.contextLogprob.set(perplexity.flat().map((value) => -Math.log(value)));
  return grid;
}

/** `scores` is rows × prompts × labels. The first rows have `gold`, and the first two prompts are seeds. */
export function measuredOf({ scores, perplexity, gold = [], contentFree, inputs }: any): MeasuredTask {
  const labels = ['billing', 'bug', 'sales'].slice(0, scores[0][0].length);
  const rows = scores.map((_, row) => ({
    input: inputs?.[row] ?? `text ${row}`,
    row: row + 2,
    gold: gold[row],
  }));
  return {
    model: { id: 'model', revision: 'r', dtype: 'float32', parameters: 1 },
    task: 'tickets',
    kind: 'classification',
    frame: { kind: 'classification', labels, maxInputTokens: 100 },
    sample: { rows, labels, source: 'tickets.csv', available: rows.length, skipped: 0 },
    prompts: scores[0].map((_, index) => ({ text: `Prompt ${index}?`, step: index < 2 ? 0 : 1 })),
    grid: gridOf(scores, perplexity),
    contentFree: contentFree && gridOf(contentFree),
  };
}

/** What `predict` answers with all the prompts, calibrated on these same rows. */
export function answersBy(measured: MeasuredTask, calibration) {
  return answered(measured, fitCalibration(measured, measured.prompts, calibration));
}
