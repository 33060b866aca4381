import { checkpointOf, trainings } from '../../analysis/training.js';
import type { Summary } from '../../summary/summary.js';
import { spreadColumns } from './accuracy.js';
import {
  correlationColumn,
  FORMATS,
  grouped,
  intervalColumns,
  numberColumn,
  RESULT,
  textColumn,
} from './columns.js';
import { buildTable, type ReportTable } from './table.js';

/** The numbers of the figures against the training step. */
export function trainingTable({ results }: Summary): ReportTable {
  const rows = trainings(results)
    .flat()
    .map((result) => ({ result, ...checkpointOf(result) }));
  type Row = (typeof rows)[number];
  return buildTable<Row>(
    {
      id: 'training',
      title: 'Checkpoints by training step',
      note: rows.every(({ correlation }) => correlation.r === null)
        ? ''
        : `The correlation is that of perplexity with score${rows.some(({ measure }) => measure === 'accuracy') ? ', or with accuracy where the prompts have different answers' : ''}.`,
    },
    rows,
    [
      textColumn('series', 'Series', ({ series }) => series),
      numberColumn('step', 'Step', FORMATS.count, ({ trainingStep }) => trainingStep),
      ...RESULT,
      ...grouped<Row>('accuracy', 'Accuracy (%)', [
        numberColumn('mean', 'Mean', FORMATS.percent, ({ averageAccuracy }) => averageAccuracy),
        ...spreadColumns<Row>(({ accuracySpread }) => accuracySpread),
      ]),
      ...grouped<Row>('correlation', 'Correlation', [
        textColumn('measure', 'With', ({ measure }) => measure),
        correlationColumn('spearman', 'Spearman', ({ correlation }) => correlation),
        ...intervalColumns<Row>(FORMATS.twoDecimals, ({ correlation }) =>
          correlation.r === null ? null : correlation.interval,
        ),
      ]),
    ],
  );
}
