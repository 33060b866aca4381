import type { Estimate, Estimates } from '../../analysis/effects.js';
import type { HypothesisTest } from '../../analysis/hypothesis.js';
import type { Summary } from '../../summary/summary.js';
import { fixed, parameterCount, pText } from '../../wording.js';
import { paperMeans } from '../paper/means.js';
import {
  FORMATS,
  grouped,
  intervalColumns,
  numberColumn,
  RESULT,
  textColumn,
  type ResultRow,
} from './columns.js';
import { BLANK, buildTable, type ColumnOf, type ReportTable } from './table.js';

const VIEWS = [
  ['spearman', 'spearman', 'As measured'],
  ['atFixedLength', 'fixed', 'Length held fixed'],
  ['byAccuracy', 'accuracy', 'Against accuracy'],
] as const;

interface EffectRow extends Partial<Estimates> {
  model: string;
  parameters?: number;
  /** One of the paper's models has a mean and no more. */
  printed?: { mean: number; values: number[] };
}

/** The paper's section 5 in one table. */
export function effectsTable({ effects, results }: Summary): ReportTable {
  const paper = effects ? paperMeans(results.filter(({ test }) => test)) : [];
  const rows: EffectRow[] = [
    ...(effects?.models ?? []),
    ...(effects?.growth ? [{ ...effects.growth, model: 'Change for each tenfold in size' }] : []),
    ...paper.map(({ model, parameters, ...printed }) => ({
      model: `${model} (Gonen et al.)`,
      parameters,
      printed,
    })),
  ];
  const note = [
    'Negative means that prompts of lower perplexity do better.',
    'The intervals allow for related prompts and for the examples’ noise.',
    rows.some((row) => VIEWS.some(([view]) => row[view]?.significant)) &&
      `* marks p < ${pText(effects?.threshold ?? 0)}.`,
    paper.length > 0 && 'The means of Gonen et al. are over the tasks that their Table 5 shares with these.',
  ];
  const heading = { id: 'effects', title: 'Mean Spearman correlation of perplexity with performance' };
  return buildTable<EffectRow>({ ...heading, note: note.filter(Boolean).join(' ') }, rows, [
    textColumn('model', 'Model', ({ model }) => model),
    numberColumn('parameters', 'Size', parameterCount, ({ parameters }) => parameters),
    numberColumn(
      'tasks',
      'Tasks',
      FORMATS.count,
      (row) => (row.spearman?.tasks ?? row.printed?.values)?.length,
    ),
    ...VIEWS.flatMap(([view, key, title]) =>
      grouped<EffectRow>(key, title, [
        starred(
          'value',
          'Mean',
          (row) => row[view] ?? (view === 'spearman' && row.printed ? { value: row.printed.mean } : null),
        ),
        ...intervalColumns<EffectRow>(FORMATS.twoDecimals, (row) => row[view]?.interval),
      ]),
    ),
  ]);
}

function starred<T>(
  key: string,
  title: string,
  read: (row: T) => (Partial<Estimate> & { value: number }) | null,
): ColumnOf<T> {
  const cell = (row: T) => {
    const own = read(row);
    if (!own) return BLANK;
    const detail = own.p === undefined ? undefined : `p = ${pText(own.p)}`;
    return { value: own.value, text: (own.significant ? '*' : '') + fixed(own.value, 2), detail };
  };
  return { key, title, numeric: true, cell };
}

export function verdictOf({ significant, r, examplesNeeded }: HypothesisTest): string {
  if (significant) return r < 0 ? 'better' : 'worse';
  return examplesNeeded ? 'too few examples' : 'not shown';
}

export function testsTable({ results }: Summary): ReportTable {
  const rows = results.flatMap((result) => (result.test ? [{ result, test: result.test }] : []));
  type Row = ResultRow & { test: HypothesisTest };
  const heading = {
    id: 'tests',
    title: 'Whether prompts of lower perplexity do better, result by result',
    note:
      'The test compares each prompt only with its siblings, which were made from the same prompt or from none, and adds the examples’ error. ' +
      'Its threshold is Bonferroni’s, divided among the models.',
  };
  return buildTable<Row>(heading, rows, [
    ...RESULT,
    textColumn('measure', 'Against', ({ test }) => test.against),
    ...grouped<Row>('spearman', 'Spearman', [
      numberColumn('r', 'r', FORMATS.twoDecimals, ({ test }) => test.r),
      ...intervalColumns<Row>(FORMATS.twoDecimals, ({ test }) => test.interval),
    ]),
    ...grouped<Row>('siblings', 'Among siblings', [
      numberColumn('r', 'r', FORMATS.twoDecimals, ({ test }) => test.amongSiblings),
      numberColumn('p', 'p', FORMATS.p, ({ test }) => test.p),
      numberColumn('threshold', 'Threshold', FORMATS.p, ({ test }) => test.threshold),
    ]),
    textColumn('verdict', 'Verdict', ({ test }) => verdictOf(test)),
    numberColumn('examples_needed', 'Examples needed', FORMATS.count, ({ test }) => test.examplesNeeded),
  ]);
}
