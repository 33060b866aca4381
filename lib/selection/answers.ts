import type { MeasuredTask } from '../analysis/measured-task.js';
import { PermanentError } from '../errors.js';
import { range } from '../lists.js';
import { answersInCell, likeliest, type Grid } from '../scoring/grid.js';
import type { Calibration } from './choices.js';

export type Grids = Pick<MeasuredTask, 'grid' | 'contentFree'>;

/** One prompt's answers on some rows. Label l of the i-th of those rows is at `i * labels + l`. An answer that a row lacks has probability 0. */
export interface Answers {
  labels: number;
  logProbabilities: Float64Array;
  probabilities: Float64Array;
  /** For each row, in nats. */
  entropy: Float64Array;
  /** For each row, the likeliest label: the first on a tie. */
  label: Int32Array;
}

/** The softmax over a prompt's calibrated label scores. CBM takes its mean over these same rows. */
export function answersOf(grids: Grids, prompt: number, rows: number[], calibration: Calibration): Answers {
  return softmax(grids.grid, prompt, rows, biasOf(grids, prompt, rows, calibration));
}

/** Each calibration subtracts a constant from each label's score. */
export function biasOf(
  { grid, contentFree }: Grids,
  prompt: number,
  rows: number[],
  calibration: Calibration,
): Float64Array {
  const none = new Float64Array(grid.labels);
  if (calibration === 'none') return none;
  if (calibration === 'cbm') return logMeans(softmax(grid, prompt, rows, none));
  if (!contentFree) throw new PermanentError('The cells of the content-free inputs are missing.');
  return logMeans(
    softmax(contentFree, prompt, calibration === 'cc' ? range(contentFree.examples) : [0], none),
  );
}

/** The log of each label's mean probability, which stays finite where every probability underflows. */
function logMeans({ labels, logProbabilities: logs }: Answers): Float64Array {
  return new Float64Array(labels).map((_, label) => {
    let [top, sum, rows] = [-Infinity, 0, 0];
    for (let at = label; at < logs.length; at += labels) top = Math.max(top, logs[at]);
    for (let at = label; at < logs.length; at += labels) {
      // A row without this answer says nothing of its bias.
      if (logs[at] === -Infinity) continue;
      sum += Math.exp(logs[at] - top);
      rows++;
    }
    return rows === 0 ? 0 : top + Math.log(sum / rows);
  });
}

/** A prompt's answers on some rows, once `bias` is taken from its scores. */
export function softmax(grid: Grid, prompt: number, rows: number[], bias: Float64Array): Answers {
  const { labels } = grid;
  const logs = new Float64Array(rows.length * labels).fill(-Infinity);
  const probabilities = new Float64Array(logs.length);
  const entropy = new Float64Array(rows.length);
  const label = new Int32Array(rows.length);
  for (let row = 0; row < rows.length && labels > 0; row++) {
    const cell = rows[row] * grid.prompts + prompt;
    const from = row * labels;
    const to = from + answersInCell(grid, cell);
    const shift = cell * labels - from;
    for (let at = from; at < to; at++) logs[at] = grid.labelLogprobs[at + shift] - bias[at - from];
    label[row] = likeliest(logs, row, labels);
    const top = logs[from + label[row]];
    let sum = 0;
    for (let at = from; at < to; at++) sum += probabilities[at] = Math.exp(logs[at] - top);
    const logSum = top + Math.log(sum);
    for (let at = from; at < to; at++) entropy[row] -= (probabilities[at] /= sum) * (logs[at] -= logSum);
  }
  return { labels, logProbabilities: logs, probabilities, entropy, label };
}
