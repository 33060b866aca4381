import type { Subset } from '../../analysis/results.js';
import type { Summary } from '../../summary/summary.js';
import { NOISY, paperNote } from '../paper/numbers.js';
import {
  coefficientColumns,
  correlationColumn,
  FORMATS,
  grouped,
  intervalColumns,
  METHODS,
  numberColumn,
  printedCoefficientColumns,
  RESULT,
  resultRows,
  type ResultRow,
} from './columns.js';
import { MEASURE, measureRows, type MeasureRow } from './correlations.js';
import { buildTable, type ColumnOf, type ReportTable } from './table.js';

export function significanceTable({ results }: Summary): ReportTable {
  return buildTable<MeasureRow>(
    {
      id: 'significance',
      title: 'The paper’s test, with intervals',
      note: `p is two-sided, from Student’s t${results.some(({ prompts }) => prompts.length < 10) ? ', but Spearman’s is exact below ten prompts' : ''}. The intervals come from 1,000 resamples of the prompts.`,
    },
    measureRows(results),
    [
      ...RESULT,
      MEASURE,
      numberColumn('prompts', 'Prompts', FORMATS.count, ({ result }) => result.prompts.length),
      ...METHODS.flatMap(([method, title]) => {
        const correlation = ({ result, measure }: MeasureRow) => result.correlations[measure]?.[method];
        return grouped<MeasureRow>(method, title, [
          correlationColumn('r', 'r', correlation),
          numberColumn('p', 'p', FORMATS.p, (row) => correlation(row)?.p),
          ...intervalColumns<MeasureRow>(FORMATS.twoDecimals, (row) => {
            const found = correlation(row);
            return found?.r === null ? null : found?.interval;
          }),
        ]);
      }),
      numberColumn('bonferroni', 'Bonferroni', FORMATS.p, ({ result }) => result.bonferroni),
    ],
  );
}

export function lengthTable({ results }: Summary): ReportTable {
  return buildTable<MeasureRow>(
    {
      id: 'length',
      title: 'With prompt length held fixed',
      note:
        'A longer prompt often has a lower perplexity, whatever it says. ' +
        'The partial correlations take out what its length in tokens explains.',
    },
    measureRows(results),
    [
      ...RESULT,
      MEASURE,
      ...grouped<MeasureRow>(
        'plain',
        'As measured',
        coefficientColumns(({ result, measure }) => result.correlations[measure]),
      ),
      ...grouped<MeasureRow>(
        'fixed',
        'Length held fixed',
        coefficientColumns(({ result, measure }) => result.correlationsAtFixedLength[measure]),
      ),
      ...grouped(
        'length',
        'Perplexity and length',
        coefficientColumns(({ result }) => result.perplexityAgainstLength),
      ),
    ],
  );
}

/** Section 6.1. */
export function quotationTable({ results }: Summary): ReportTable {
  return buildTable(
    {
      id: 'quotation',
      title: 'With and without quotation marks',
      note:
        'Correlations with score, among the prompts that open the label with a quotation mark and among the rest.' +
        paperNote(
          results.filter(({ language }) => language),
          'For translation on OPT 175B, the paper finds -0.28 to -0.38 with the marks, and weaker ones without.',
        ),
    },
    resultRows(results.filter((result) => result.byQuotation)),
    [
      ...RESULT,
      ...grouped(
        'quoted',
        'With',
        partColumns(({ result }) => result.byQuotation?.quoted),
      ),
      ...grouped(
        'unquoted',
        'Without',
        partColumns(({ result }) => result.byQuotation?.unquoted),
      ),
    ],
  );
}

/** The paper's Table 8. */
export function noisyTable({ results }: Summary): ReportTable {
  const printed = ({ result, measure }: MeasureRow) =>
    measure === 'score' && result.builtIn ? NOISY[result.language ?? result.builtIn] : undefined;
  return buildTable<MeasureRow>(
    {
      id: 'noisy',
      title: 'Before and after removing noisy prompts',
      note:
        'Noisy prompts are those that the pool marks so.' +
        paperNote(
          results.filter((result) => result.withoutNoisy && NOISY[result.language ?? result.builtIn ?? '']),
          'The paper’s numbers are from its Table 8, on OPT 175B.',
        ),
    },
    measureRows(results.filter((result) => result.withoutNoisy)),
    [
      ...RESULT,
      MEASURE,
      ...grouped(
        'before',
        'Before',
        partColumns<MeasureRow>(({ result }) => ({ ...result, prompts: result.prompts.length })),
      ),
      ...grouped(
        'after',
        'After',
        partColumns<MeasureRow>(({ result }) => result.withoutNoisy),
      ),
      ...grouped('paper_before', 'Paper, before', printedCoefficientColumns(printed)),
      ...grouped('paper_after', 'Paper, after', printedCoefficientColumns(printed, 2)),
    ],
  );
}

function partColumns<T extends ResultRow & Partial<MeasureRow>>(
  read: (row: T) => Subset | null | undefined,
): ColumnOf<T>[] {
  return [
    numberColumn('prompts', 'Prompts', FORMATS.count, (row) => read(row)?.prompts),
    ...coefficientColumns<T>((row) => read(row)?.correlations[row.measure ?? 'score']),
  ];
}
