import { places } from '../lists.js';
import { likeliest } from '../scoring/grid.js';
import { answersOf, type Grids } from '../selection/answers.js';
import type { Calibration } from '../selection/choices.js';

export interface Answer {
  /** A place among the labels. */
  label: number;
  probabilities: number[];
}

/** For each row, the mean over the grid's prompts of their calibrated probabilities, and the likeliest label. */
export function jointAnswers(grids: Grids, calibration: Calibration): Answer[] {
  const { examples, prompts, labels } = grids.grid;
  const rows = places(examples);
  const means = new Float64Array(examples * labels);
  for (const prompt of places(prompts)) {
    answersOf(grids, prompt, rows, calibration).probabilities.forEach(
      (share, at) => (means[at] += share / prompts),
    );
  }
  return rows.map((row) => ({
    label: likeliest(means, row, labels),
    probabilities: [...means.subarray(row * labels, (row + 1) * labels)],
  }));
}
