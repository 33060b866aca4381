import type { Labelling } from '../../lib/summary/labelling.js';
import type { Summary } from '../../lib/summary/summary.js';
import { count, counted, percent } from '../../lib/wording.js';
import { errorOf } from '../start/one-task.js';

/** What a run of `predict` wrote. */
export interface Prediction extends Labelling {
  out: string;
  /** The added columns: the answer, then each answer's probability. */
  columns: string[];
  /** Where the file that was at `out` is now, if someone may have edited it. */
  kept?: string;
  /** What to do next, where the answers are poor or doubtful. */
  advice?: string;
}

export interface PredictResult extends Prediction, Pick<Summary, 'run' | 'state' | 'cells'> {
  /** Where the HTML report is. */
  report: string;
}

export function predictResultOf(
  result: Summary & { report: string; prediction?: Prediction },
): PredictResult {
  const { run, state, cells, prediction, report } = result;
  if (!prediction) throw errorOf(result);
  return { run, state, cells, ...prediction, report };
}

/** How the rows were labelled, in a sentence. */
export function describeLabelling({ rows, prompts, calibration, fit }: Labelling): string {
  const labelled = `Labelled ${counted(rows.labelled, 'row')}`;
  const known = fit.labelledRows > 0 ? `, ${count(fit.labelledRows)} of them labelled` : '';
  const sample = `${counted(fit.rows, 'row')}${fit.run ? ` of ${fit.run}` : ''}${known}`;
  if (fit.method === 'ensemble')
    return `${labelled} with ${counted(prompts.length, 'prompt')}, fitted on ${sample}.`;
  if (calibration === 'none') return `${labelled}.`;
  return `${labelled}, calibrated by ${calibration.toUpperCase()}${fit.rows > 0 ? ` on ${sample}` : ''}.`;
}

/** What became of the rows that got no label. */
export function describeLeftOut({ rows: { skipped, unsure } }: Labelling): string[] {
  return [
    ...(skipped > 0 ? [`${counted(skipped, 'row')} had no text.`] : []),
    ...(unsure ? [`${counted(unsure, 'row')} fell below --min-confidence, and got no prediction.`] : []),
  ];
}

/** Empty where the data has no labels to judge by. */
export function describeAccuracy({ accuracy, evaluation, rows: { unsure } }: Labelling): string[] {
  if (accuracy === undefined || !evaluation) return [];
  const { rows, interval, commonest } = evaluation;
  const range = (ends: number[]) => ends.map(percent).join(' to ');
  return [
    `Accuracy: ${percent(accuracy)}% (95% interval ${range(interval)}), on ${counted(rows, 'labelled row')} not learnt from${unsure ? ' that got a prediction' : ''}.`,
    `Always answering "${commonest.label}" gives ${percent(commonest.accuracy)}% (${range(commonest.interval)}).`,
  ];
}
