import { distinct, groupBy } from '../../lists.js';
import type { Summary } from '../../summary/summary.js';
import {
  ANSWER_BITS,
  dataGroupEntries,
  entryName,
  groupEntries,
  metricText,
  metricTitle,
  suiteEntries,
  taskEntries,
  withInterval,
  type Entry,
  type MetricValue,
} from '../content/entries.js';
import { FORMATS, grouped, intervalColumns, numberColumn, seedColumn, textColumn } from './columns.js';
import { BLANK, buildTable, type ColumnOf, type ReportTable } from './table.js';

type Heading = Pick<ReportTable, 'id' | 'title'>;
type Row = Entry & { metric: MetricValue };

const STEP = {
  ...numberColumn<Pick<Entry, 'trainingStep'>>('step', 'Step', FORMATS.count, (own) => own.trainingStep),
  optional: true,
};

export function suiteTable({ suite = [] }: Summary): ReportTable {
  type Own = (typeof suite)[number];
  const bits = (value: number): string => metricText(ANSWER_BITS, value);
  const note = [
    suite.some(({ accuracy }) => accuracy !== null) &&
      'Above chance, 0 is a blind guess and 100 is all right.',
    'Bits per byte are those of the right answers, and fewer are better. The intervals resample the examples.',
  ];
  return buildTable<Own>(
    { id: 'suite', title: 'Means over all tasks', note: note.filter(Boolean).join(' ') },
    suite,
    [
      textColumn('model', 'Model', ({ model }) => model),
      STEP,
      numberColumn('tasks', 'Tasks', FORMATS.count, ({ tasks }) => tasks.length),
      ...grouped<Own>('accuracy', 'Accuracy above chance (%)', [
        numberColumn('mean', 'Mean', FORMATS.percent, ({ accuracy }) => accuracy),
        ...intervalColumns<Own>(FORMATS.percent, ({ accuracyInterval }) => accuracyInterval),
      ]),
      ...grouped<Own>('bits_per_byte', 'Bits per byte', [
        numberColumn('mean', 'Mean', bits, ({ bitsPerByte }) => bitsPerByte),
        ...intervalColumns<Own>(bits, ({ bitsPerByteInterval }) => bitsPerByteInterval),
      ]),
    ],
  );
}

/** A row for each metric, so that the columns are the same for every run. */
export function metricTables(summary: Summary): ReportTable[] {
  return [
    longTable({ id: 'metrics', title: 'Metrics of each task' }, taskEntries(summary)),
    longTable({ id: 'groups', title: 'Metrics of each group of tasks' }, groupEntries(summary)),
    longTable({ id: 'by-group', title: 'Metrics of each group of rows' }, dataGroupEntries(summary)),
  ];
}

export function longTable(heading: Heading, entries: Entry[]): ReportTable {
  const number = (
    key: string,
    title: string,
    read: (own: MetricValue) => number | undefined,
  ): ColumnOf<Row> => ({
    key,
    title,
    numeric: true,
    cell: ({ metric }) => {
      const value = read(metric);
      return value === undefined ? BLANK : { value, text: metricText(metric.name, value) };
    },
  });
  return buildTable<Row>({ ...heading, note: noteOn(entries) }, rowsOf(entries), [
    textColumn('model', 'Model', ({ model }) => model),
    textColumn('task', 'Task', ({ task }) => task),
    { ...textColumn<Row>('language', 'Language', ({ language }) => language), optional: true },
    seedColumn(({ seed }) => seed),
    STEP,
    { ...textColumn<Row>('group', 'Group', ({ group }) => group), optional: true },
    numberColumn('examples', 'Examples', FORMATS.count, ({ examples }) => examples),
    {
      key: 'metric',
      title: 'Metric',
      numeric: false,
      cell: ({ metric: { name } }) => ({ value: name, text: metricTitle(name) }),
    },
    number('value', 'Value', ({ value }) => value),
    number('low', '95% from', ({ interval }) => interval?.[0]),
    number('high', 'to', ({ interval }) => interval?.[1]),
  ]);
}

/** For readers: a column for each model. A task's name stands on its first row only. */
export function sideBySide(heading: Heading, entries: Entry[]): ReportTable {
  const rows = groupBy(entries, entryName).flatMap((own) =>
    groupBy(rowsOf(own), ({ metric }) => metric.name).map((models, at) => ({ models, isFirst: at === 0 })),
  );
  type Own = (typeof rows)[number];
  const modelColumn = (model: string, at: number): ColumnOf<Own> => ({
    key: `model_${at}`,
    title: model,
    numeric: true,
    cell: ({ models }) => {
      const own = models.find((row) => row.model === model)?.metric;
      return own ? { value: own.value, text: withInterval(own) } : BLANK;
    },
  });
  const once = (column: ColumnOf<Row>): ColumnOf<Own> => ({
    ...column,
    cell: ({ models, isFirst }) => (isFirst ? column.cell(models[0]) : { value: null, text: '' }),
  });
  return buildTable<Own>({ ...heading, note: noteOn(entries) }, rows, [
    once(textColumn('task', 'Task', entryName)),
    once(numberColumn('examples', 'Examples', FORMATS.count, ({ examples }) => examples)),
    textColumn('metric', 'Metric', ({ models }) => metricTitle(models[0].metric.name)),
    ...distinct(entries.map(({ model }) => model)).map(modelColumn),
  ]);
}

/** For readers: a row for each checkpoint, and a column for each metric. */
export function byStepTable(summary: Summary, entries: Entry[]): ReportTable {
  const all = [...suiteEntries(summary), ...entries].filter(({ series }) => series !== undefined);
  const rows = groupBy(all, ({ model }) => model).sort(
    ([a], [b]) =>
      String(a.series).localeCompare(String(b.series)) ||
      (a.trainingStep ?? Infinity) - (b.trainingStep ?? Infinity),
  );
  const columns = groupBy(rowsOf(all), (row) => [entryName(row), row.metric.name]).map(([first], at) => ({
    ...numberColumn<Entry[]>(
      `metric_${at}`,
      metricTitle(first.metric.name),
      (value) => metricText(first.metric.name, value),
      (own) =>
        own
          .find((entry) => entryName(entry) === entryName(first))
          ?.metrics.find(({ name }) => name === first.metric.name)?.value,
    ),
    group: entryName(first),
  }));
  return buildTable<Entry[]>({ id: 'by-step', title: 'Every checkpoint’s metrics', note: '' }, rows, [
    textColumn('checkpoint', 'Checkpoint', ([{ model }]) => model),
    numberColumn('step', 'Step', FORMATS.count, ([{ trainingStep }]) => trainingStep),
    ...columns,
  ]);
}

function rowsOf(entries: Entry[]): Row[] {
  return entries.flatMap((entry) => entry.metrics.map((metric) => ({ ...entry, metric })));
}

function noteOn(entries: Entry[]): string {
  const pooled = entries.some(({ prompts = 1 }) => prompts > 1)
    ? ' A task with several prompts has their mean.'
    : '';
  return `The 95% intervals resample the examples.${pooled}`;
}
