import type {
  Check,
  Comparison,
  Judgement,
  PooledComparison,
  ResultComparison,
} from '../../comparison/comparison.js';
import { FORMATS, intervalColumns, numberColumn, seedColumn, textColumn, type Format } from './columns.js';
import { buildTable, type ColumnOf, type ReportTable } from './table.js';

type Column = ColumnOf<ResultComparison>;

type Bases = Omit<PooledComparison, 'tasks'>;

const MODEL = textColumn<Bases>('model', 'Model', ({ model, baseModel, baseRun, level }) => {
  if (level) return `${model === baseModel ? baseRun : baseModel} (best level) → ${model}`;
  return model === baseModel ? model : `${baseModel} → ${model}`;
});

const RESULT: Column[] = [
  MODEL,
  textColumn('task', 'Task', ({ task }) => task),
  textColumn('language', 'Language', ({ language }) => language),
  seedColumn(({ seed }) => seed),
];

const MEASURES = [
  { id: 'accuracy', title: 'Accuracy (%)', level: FORMATS.percent, change: FORMATS.points },
  { id: 'score', title: 'Score of the gold label', level: FORMATS.twoDecimals, change: FORMATS.gain },
  { id: 'perplexity', title: 'Perplexity', level: FORMATS.twoDecimals, change: FORMATS.gain },
] as const satisfies { id: string; title: string; level: Format; change: Format }[];

const CHANCE =
  ' p is the chance of such a fall if nothing got worse, corrected for all the tests of this comparison.';
const NOTES = {
  accuracy: CHANCE,
  score: ` The fall is a share of the base's loss, or of a word's probability.${CHANCE}`,
  perplexity: '',
};

/** A table for each measure that any result has. */
export function comparisonTables({ base, results, pooled = [] }: Comparison): ReportTable[] {
  const file = results.find(({ answers }) => answers === 'fit');
  const note = file
    ? `The labelled files' answers, on the rows shared with ${base}.`
    : `Means over the examples and prompts shared with ${base}. The intervals resample the examples.`;
  const differences = MEASURES.map(({ id, title, level, change }) => {
    const columns: Column[] = [
      numberColumn('base', 'Base', level, (result) => result[id]?.base),
      numberColumn('run', 'Run', level, (result) => result[id]?.run),
      numberColumn('difference', 'Change', change, (result) => result[id]?.difference),
      ...intervalColumns<ResultComparison>(change, (result) => result[id]?.interval),
      ...(id === 'score' ? [fallColumn<ResultComparison>((result) => checkOf(result, id))] : []),
      ...checkColumns<ResultComparison>((result) => checkOf(result, id)),
      textColumn('verdict', 'Verdict', (result) => {
        if (result.checks) return verdictText(checkOf(result, id));
        return result.judgedBy === id ? (result.regression ? 'regression' : 'passed') : null;
      }),
    ];
    const measured = results.filter((result) => result[id]);
    const more = measured.some((result) => checkOf(result, id)) ? NOTES[id] : '';
    return buildTable({ id: `compared-${id}`, title, note: note + more }, measured, [...RESULT, ...columns]);
  });
  const changes: Column[] = [
    numberColumn('share', 'Share (%)', FORMATS.percent, (result) => result.changedPredictions?.share),
    ...intervalColumns<ResultComparison>(FORMATS.percent, (result) => result.changedPredictions?.interval),
    numberColumn(
      'cells',
      file ? 'Rows' : 'Cells',
      FORMATS.count,
      (result) => result.changedPredictions?.cells,
    ),
    textColumn('commonest', 'Most often', ({ changedPredictions }) => {
      const move = changedPredictions?.moves[0];
      return move && `${move.from} → ${move.to}`;
    }),
  ];
  const changed = buildTable(
    { id: 'compared-predictions', title: 'Changed predictions', note },
    results.filter((result) => result.changedPredictions),
    [...RESULT, ...changes],
  );
  const moves = buildTable(
    { id: 'compared-labels', title: 'Changed labels', note: '' },
    file?.changedPredictions?.moves ?? [],
    [
      textColumn('base', 'Base', ({ from }) => from),
      textColumn('run', 'Run', ({ to }) => to),
      numberColumn('rows', 'Rows', FORMATS.count, ({ cells }) => cells),
    ],
  );
  const [accuracy, score, perplexity] = differences;
  return [accuracy, score, pooledTable(pooled), perplexity, changed, moves].filter(
    ({ rows }) => rows.length > 0,
  );
}

function pooledTable(pooled: PooledComparison[]): ReportTable {
  type Row = PooledComparison & { check: Check };
  const note = `Each model's mean fall over its tasks, where a precise score weighs more.${CHANCE}`;
  return buildTable<Row>(
    { id: 'compared-pooled', title: 'All tasks together', note },
    pooled.flatMap((pool) => (pool.checks ?? []).map((check) => ({ ...pool, check }))),
    [
      MODEL,
      textColumn('measure', 'Measure', ({ check }) => check.measure),
      fallColumn(({ check }) => check),
      ...checkColumns<Row>(({ check }) => check),
      textColumn('verdict', 'Verdict', ({ check }) => verdictText(check)),
    ],
  );
}

function checkOf({ checks }: Judgement, measure: string): Check | undefined {
  return checks?.find((check) => check.measure === measure);
}

function fallColumn<T>(read: (item: T) => Check | undefined): ColumnOf<T> {
  return {
    ...numberColumn('fall', 'Fall (%)', FORMATS.percent, (item: T) => read(item)?.fall),
    optional: true,
  };
}

function checkColumns<T>(read: (item: T) => Check | undefined): ColumnOf<T>[] {
  return [
    numberColumn('p', 'p', FORMATS.p, (item: T) => read(item)?.p),
    numberColumn('needed', 'Examples needed', FORMATS.count, (item: T) => read(item)?.examplesNeeded),
  ].map((column) => ({ ...column, optional: true }));
}

function verdictText(check: Check | undefined): string | undefined {
  const reason = check?.pooled ? ', pooled' : check?.accuracyRose ? ', accuracy rose' : '';
  return check && check.verdict + reason;
}
