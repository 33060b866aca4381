import { hasPerplexity, scoresCompare, type Measure } from '../../analysis/results.js';
import { SIGNIFICANCE } from '../../analysis/statistics.js';
import { distinct, isPresent } from '../../lists.js';
import type { Summary, TaskResult } from '../../summary/summary.js';
import { listed } from '../../wording.js';
import { printedFor } from '../paper/models.js';
import { CORRELATIONS, TRANSLATION } from '../paper/numbers.js';
import {
  coefficientColumns,
  FORMATS,
  grouped,
  LANGUAGE,
  MODEL,
  numberColumn,
  paperModelColumn,
  printedCoefficientColumns,
  printedColumn,
  resultRows,
  SEED,
  TASK,
  textColumn,
  type ResultRow,
} from './columns.js';
import { buildTable, type ReportTable } from './table.js';

export interface MeasureRow extends ResultRow {
  measure: Measure;
}

export const MEASURE = textColumn<MeasureRow>('measure', 'Against', ({ measure }) => measure);

/** A row for score and, where the task has one, a row for accuracy. */
export function measureRows(results: TaskResult[]): MeasureRow[] {
  return results.flatMap((result) =>
    (['score', 'accuracy'] as const)
      .filter((measure) => result.correlations[measure] && (measure === 'accuracy' || scoresCompare(result)))
      .map((measure) => ({ result, measure })),
  );
}

function starsNote(results: TaskResult[]): string {
  const all = results.map(({ bonferroni }) => bonferroni).filter(isPresent);
  const thresholds = new Set(all.map((bonferroni) => Number(bonferroni.toPrecision(3))));
  if (all.every((bonferroni) => bonferroni === SIGNIFICANCE)) return '** marks p < 0.05.';
  return `* marks p < 0.05, and ** marks p < ${[...thresholds].join(' or ')} (Bonferroni).`;
}

const AVERAGE_ACCURACY = numberColumn<ResultRow>(
  'average_accuracy',
  'Avg Acc',
  FORMATS.percent,
  ({ result }) => result.averageAccuracy,
);
const BEST_HALF_ACCURACY = numberColumn<ResultRow>(
  'best_half_accuracy',
  'Acc 50%',
  FORMATS.percent,
  ({ result }) => result.bestHalfAccuracy,
);

/** The paper's Table 5. */
export function correlationsTable(summary: Summary): ReportTable {
  const results = summary.results.filter((result) => !result.language);
  const note = [
    'Negative means that prompts of lower perplexity do better.',
    starsNote(results),
    ...unlikeScoresNote(results),
    ...noPerplexityNote(results),
  ].join(' ');
  const hasAccuracy = results.some((result) => result.averageAccuracy !== null);
  return buildTable(
    {
      id: 'correlations',
      title: 'Correlation of perplexity with performance',
      note: hasAccuracy
        ? `${note} Avg Acc is the mean accuracy of all prompts, Acc 50% that of the better half.`
        : note,
    },
    resultRows(results),
    [
      MODEL,
      TASK,
      SEED,
      ...grouped(
        'score',
        'Score',
        coefficientColumns(({ result }) => result.correlations.score),
      ),
      ...grouped(
        'accuracy',
        'Accuracy',
        coefficientColumns(({ result }) => result.correlations.accuracy),
      ),
      AVERAGE_ACCURACY,
      BEST_HALF_ACCURACY,
    ],
  );
}

/** The paper's Table 6. */
export function translationTable(summary: Summary): ReportTable {
  const results = summary.results.filter((result) => result.language);
  const rows = results.map((result) => ({
    result,
    paper: printedFor(result, TRANSLATION, (languages) =>
      result.builtIn === 'translation' ? languages[result.language ?? ''] : undefined,
    ),
  }));
  type Row = (typeof rows)[number];
  return buildTable<Row>(
    {
      id: 'translation',
      title: 'Correlation of perplexity with score in word-level translation',
      note: [starsNote(results), ...noPerplexityNote(results)].join(' '),
    },
    rows,
    [
      MODEL,
      TASK,
      LANGUAGE,
      SEED,
      ...grouped(
        'score',
        'Score',
        coefficientColumns(({ result }) => result.correlations.score),
      ),
      ...grouped<Row>('paper', 'Paper', [
        paperModelColumn(({ paper }) => paper),
        ...printedCoefficientColumns<Row>(({ paper }) => paper?.row),
      ]),
    ],
  );
}

export function paperCorrelationsTable(summary: Summary): ReportTable {
  const rows = measureRows(summary.results).flatMap((row) => {
    const paper = printedFor(row.result, CORRELATIONS, (tasks) => tasks[row.result.builtIn ?? '']);
    const printed = paper?.row.slice(row.measure === 'score' ? 0 : 2);
    return paper ? [{ ...row, paper, printed }] : [];
  });
  type Row = (typeof rows)[number];
  const onAccuracyRow = (column: typeof AVERAGE_ACCURACY) =>
    numberColumn<Row>(column.key, column.title, FORMATS.percent, (row) =>
      row.measure === 'accuracy' ? (column.cell(row).value as number | null) : null,
    );
  return buildTable<Row>(
    {
      id: 'paper-correlations',
      title: 'Correlations beside the paper’s',
      note: 'The paper’s numbers are from its Table 5: for the same model where it has one, else for OPT 175B.',
    },
    rows,
    [
      MODEL,
      TASK,
      SEED,
      MEASURE,
      ...grouped<Row>('run', 'This run', [
        ...coefficientColumns<Row>(({ result, measure }) => result.correlations[measure]),
        ...[AVERAGE_ACCURACY, BEST_HALF_ACCURACY].map(onAccuracyRow),
      ]),
      ...grouped<Row>('paper', 'Paper', [
        paperModelColumn(({ paper }) => paper),
        ...printedCoefficientColumns<Row>(({ printed }) => printed),
        ...[AVERAGE_ACCURACY, BEST_HALF_ACCURACY].map(({ key, title }, index) =>
          printedColumn<Row>(key, title, 'percent', ({ measure, printed }) =>
            measure === 'accuracy' ? printed?.[2 + index] : null,
          ),
        ),
      ]),
    ],
  );
}

/** Says why some results have no correlation with score. */
export function unlikeScoresNote(results: TaskResult[]): string[] {
  const tasks = distinct(results.filter((result) => !scoresCompare(result)).map(({ task }) => task));
  if (tasks.length === 0) return [];
  return [
    `The prompts of ${tasks.join(', ')} differ in their answers, so their scores don’t compare, and only accuracy counts.`,
  ];
}

/** Says why some results are missing from whatever rests on perplexity. */
export function noPerplexityNote(results: TaskResult[]): string[] {
  const lacking = results.filter((result) => !hasPerplexity(result));
  const isWhole = (model: string): boolean =>
    !results.some((own) => own.model === model && hasPerplexity(own));
  const names = distinct(lacking.map(({ model, task }) => (isWhole(model) ? model : task)));
  return names.length > 0
    ? [`There is no perplexity for ${listed(names)}, and so nothing that rests on it.`]
    : [];
}
