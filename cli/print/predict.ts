import { count, counted, percent } from '../../lib/wording.js';
import type { PredictPlan } from '../../runs/predict/plan.js';
import { describeAccuracy, describeLabelling, type PredictResult } from '../../runs/predict/result.js';
import { formatPaces, formatWorkloads } from './estimate.js';
import { describeCells, printResult, say, type ResultFlags } from './output.js';
import { formatRows } from './table.js';

export function printPrediction(result: PredictResult, flags: ResultFlags): void {
  const { run, cells, out, columns, fit, rows, counts, report, warnings } = result;
  const shares = counts.map((own) => [own.label, count(own.rows), `${percent(own.rows / rows.labelled)}%`]);
  const skipped = rows.skipped > 0 ? ` ${counted(rows.skipped, 'row')} had no text.` : '';
  const hasLearnt = fit.rows > 0 && !fit.run;
  printResult(result, flags, () =>
    [
      describeLabelling(result) + skipped,
      formatRows([['Label', 'Rows', 'Share'], ...shares], [1, 2]),
      describeAccuracy(result).join('\n'),
      `Run ${run}: ${describeCells(cells)}.\nWrote ${out}, with the new columns ${columns.join(', ')}.\nReport: ${report}`,
      hasLearnt && `To label other rows in the same way, give predict --run ${run}.`,
    ]
      .filter(Boolean)
      .join('\n\n'),
  );
  for (const warning of warnings) say(`warning: ${warning}`);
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
