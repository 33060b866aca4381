import type { PredictResult } from '../client/predict.js';
import { count, counted, percent } from '../lib/report/numbers.js';
import type { ResultFlags } from './options.js';
import { describeCells, printResult, say } from './output.js';
import { formatRows } from './table.js';

export function printPrediction(result: PredictResult, flags: ResultFlags): void {
  const { run, cells, out, columns, calibration, rows, counts, warnings } = result;
  const shares = counts.map((own) => [own.label, count(own.rows), `${percent(own.rows / rows.labelled)}%`]);
  const calibrated = calibration === 'none' ? '' : `, calibrated by ${calibration.toUpperCase()}`;
  const skipped = rows.skipped > 0 ? ` ${counted(rows.skipped, 'row')} had no text.` : '';
  printResult(result, flags, () =>
    [
      `Labelled ${counted(rows.labelled, 'row')}${calibrated}.${skipped}`,
      formatRows([['Label', 'Rows', 'Share'], ...shares], [1, 2]),
      `Run ${run}: ${describeCells(cells)}.\nWrote ${out}, with the new columns ${columns.join(', ')}.`,
    ].join('\n\n'),
  );
  for (const warning of warnings) say(`warning: ${warning}`);
}
