import type { Interval, TaskResult } from '../../analysis/summary.js';
import { fixed } from '../numbers.js';
import { PAPER_MODELS, printedValue } from '../paper/models.js';
import { CORRELATIONS } from '../paper/numbers.js';
import { onePerTask } from '../tables/setup.js';
import { xmlSafe } from './draw.js';

/** Spearman's correlation of perplexity with score, for one model on one task. */
export interface Point {
  model: string;
  parameters: number;
  task: string;
  r: number;
  interval?: Interval;
}

export const POINT_AXIS = 'Spearman, perplexity against score';

/** The results of Table 5: translation's languages would crowd out the other tasks. */
export function runPoints(results: TaskResult[]): Point[] {
  return results.flatMap(({ model, parameters, task, language, correlations: { score } }) =>
    language || score.spearman.r === null ? [] : [{ model, parameters, task, ...score.spearman }],
  );
}

/** The paper's four models on the tasks that this run shares with it, under this run's task names. */
export function paperPoints(results: TaskResult[]): Point[] {
  return onePerTask(results).flatMap(({ task, builtIn }) =>
    PAPER_MODELS.flatMap(({ name, parameters }) => {
      const row = CORRELATIONS[name]?.[builtIn ?? ''];
      return row ? [{ model: `${name} (paper)`, parameters, task, r: printedValue(row[1]) }] : [];
    }),
  );
}

export function describePoint({ model, task, r }: Point): string {
  return xmlSafe(`${model}, ${task}\nSpearman ${fixed(r, 2)}`);
}
