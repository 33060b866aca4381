import { counted } from '../../lib/wording.js';
import type { PredictPlan } from '../../runs/predict/plan.js';
import { answersTable } from '../../runs/predict/report.js';
import {
  describeAccuracy,
  describeLabelling,
  describeLeftOut,
  type PredictResult,
} from '../../runs/predict/result.js';
import { formatPaces, formatWorkloads } from './estimate.js';
import { describeCells, printResult, say, type ResultFlags } from './output.js';
import { formatTable } from './table.js';

export function printPrediction(result: PredictResult, flags: ResultFlags): void {
  const { run, cells, out, columns, fit, report, warnings, advice } = result;
  const hasLearnt = fit.rows > 0 && !fit.run;
  printResult(result, flags, () =>
    [
      [describeLabelling(result), ...describeLeftOut(result)].join(' '),
      formatTable(answersTable(result)),
      describeAccuracy(result).join('\n'),
      `Run ${run}: ${describeCells(cells)}.\nWrote ${out}, with the new columns ${columns.join(', ')}.\nReport: ${report}`,
      hasLearnt && `To label other rows in the same way, give predict --run ${run}.`,
    ]
      .filter(Boolean)
      .join('\n\n'),
  );
  for (const warning of warnings) say(`warning: ${warning}`);
  if (advice) say(advice);
}

export function formatPredictPlan(planned: PredictPlan): string {
  const { model, rows, prompts, learning, labelling } = planned;
  const parts =
    learning.cells.total > 0
      ? { 'Only for the fit': learning, 'Every row': labelling, All: planned }
      : { 'Every row': labelling };
  return [
    `${model} would label ${counted(rows, 'row')} with ${counted(prompts, 'prompt')}.`,
    formatWorkloads(
      [''],
      Object.entries(parts).map(([name, workload]) => [[name], workload]),
    ),
    formatPaces(planned.paces),
    ...planned.notes,
  ].join('\n\n');
}
