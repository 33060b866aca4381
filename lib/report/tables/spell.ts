import { mean } from 'simple-statistics';
import type { Deviation, Gain, Measure, SpellAverage, SpellComparison } from '../../analysis/results.js';
import type { Summary, TaskResult } from '../../summary/summary.js';
import { fixed } from '../../wording.js';
import { printedFor, type Printed } from '../paper/models.js';
import { areAllClassifications, paperNote, SPELL, SPELL_AVERAGE } from '../paper/numbers.js';
import {
  FORMATS,
  grouped,
  intervalColumns,
  MODEL,
  numberColumn,
  paperModelColumn,
  printedColumn,
  RESULT,
  SEED,
  TASK,
  textColumn,
  type Format,
  type ResultRow,
} from './columns.js';
import { buildTable, type ColumnOf, type ReportTable } from './table.js';

const INTERVALS = 'The intervals come from 1,000 resamples of the examples, with a new selection in each.';

interface SpellRow extends ResultRow {
  comparison: SpellComparison;
  paper?: Printed;
}

/** The paper's Table 10. */
export function spellTable(summary: Summary): ReportTable {
  const printed = ([key, title]: string[], index: number) =>
    printedColumn<SpellRow>(key, title, 'percent', ({ paper }) => paper?.row[index]);
  return buildTable<SpellRow>(
    {
      id: 'spell',
      title: 'SPELL’s accuracy against the seed prompts',
      note: `SPELL takes the three prompts of lowest perplexity, which may be seeds. ${INTERVALS}${paperNote(summary.results, 'The paper’s numbers are from its Table 10.')}`,
    },
    spellRows(summary, 'accuracy').filter(({ comparison }) => comparison.seeds),
    [
      MODEL,
      TASK,
      SEED,
      ...comparisonColumns('seeds', FORMATS.percent, FORMATS.points),
      ...grouped<SpellRow>('paper', 'Paper', [
        paperModelColumn(({ paper }) => paper),
        ...[
          ['selected', 'SPELL'],
          ['seeds', 'Seeds'],
          ['gain', 'Gain'],
        ].map(printed),
      ]),
    ],
  );
}

export function spellPoolTables(summary: Summary): ReportTable[] {
  const note = `What SPELL gains over picking a prompt of the pool at random. ${INTERVALS}`;
  return [
    buildTable<SpellRow>(
      { id: 'spell-pool', title: 'SPELL’s accuracy against the average prompt', note },
      spellRows(summary, 'accuracy'),
      [MODEL, TASK, SEED, ...comparisonColumns('pool', FORMATS.percent, FORMATS.points)],
    ),
    buildTable<SpellRow>(
      { id: 'spell-score', title: 'SPELL’s score against the average prompt', note },
      spellRows(summary, 'score'),
      [...RESULT, ...comparisonColumns('pool', FORMATS.twoDecimals, FORMATS.gain)],
    ),
  ];
}

/** Section 7.1. */
export function spellAverageTable({ results, spellAverages }: Summary): ReportTable {
  const rows = spellAverages.map((average) => ({
    ...average,
    paper: printedAverage(results, average),
  }));
  type Row = (typeof rows)[number];
  const deviations = (divisor: keyof Deviation): ColumnOf<Row>[] => [
    numberColumn('selected', 'SPELL', FORMATS.percent, ({ selected }) => selected.deviation?.[divisor]),
    numberColumn('seeds', 'Seeds', FORMATS.percent, ({ seeds }) => seeds.deviation?.[divisor]),
  ];
  return buildTable<Row>(
    {
      id: 'spell-average',
      title: 'SPELL’s gain and stability, averaged over tasks',
      note:
        'SD is the standard deviation of accuracy within the three selected prompts, and within the seeds.' +
        (rows.some(({ paper }) => paper) ? ' The paper’s gain is over the same tasks.' : '') +
        (rows.some(({ paper }) => paper?.row[1])
          ? ' It does not say which divisor it uses, so both are here.'
          : ''),
    },
    rows,
    [
      textColumn('model', 'Model', ({ model }) => model),
      numberColumn('tasks', 'Tasks', FORMATS.count, ({ tasks }) => tasks.length),
      ...gainColumns<Row>(FORMATS.points, ({ gainOverSeeds }) => gainOverSeeds),
      ...grouped('sample_sd', 'SD, n - 1', deviations('sample')),
      ...grouped('population_sd', 'SD, n', deviations('population')),
      ...grouped<Row>('paper', 'Paper', [
        paperModelColumn(({ paper }) => paper),
        ...[
          ['gain', 'Gain'],
          ['sd_selected', 'SPELL SD'],
          ['sd_seeds', 'Seeds SD'],
        ].map(([key, title], index) =>
          printedColumn<Row>(key, title, 'percent', ({ paper }) => paper?.row[index]),
        ),
      ]),
    ],
  );
}

/** The paper's gain on the same tasks. Its standard deviations are known only over all seven. */
function printedAverage(results: TaskResult[], { model, tasks }: SpellAverage): Printed | undefined {
  const own = tasks.flatMap(
    (task) => results.find((result) => result.model === model && result.task === task) ?? [],
  );
  if (own.length === 0) return undefined;
  if (areAllClassifications(own, tasks)) return printedFor(own[0], SPELL_AVERAGE, (row) => row);
  return printedFor(own[0], SPELL, (rows) => {
    const gains = own.map(({ builtIn = '' }) => Number(rows[builtIn]?.[2]));
    return gains.some(Number.isNaN) ? undefined : [fixed(mean(gains), 1)];
  });
}

function spellRows({ results }: Summary, measure: Measure): SpellRow[] {
  return results.flatMap((result) => {
    const comparison = result.spell[measure];
    const paper = printedFor(result, SPELL, (tasks) => tasks[result.builtIn ?? '']);
    return comparison ? [{ result, comparison, paper }] : [];
  });
}

function comparisonColumns(against: 'seeds' | 'pool', mean: Format, gain: Format): ColumnOf<SpellRow>[] {
  const [title, gainOver] =
    against === 'seeds' ? (['Seeds', 'gainOverSeeds'] as const) : (['Pool', 'gainOverPool'] as const);
  return [
    numberColumn('selected', 'SPELL', mean, ({ comparison }) => comparison.selected.mean),
    numberColumn(against, title, mean, ({ comparison }) => comparison[against]?.mean),
    ...gainColumns<SpellRow>(gain, ({ comparison }) => comparison[gainOver]),
  ];
}

function gainColumns<T>(format: Format, read: (row: T) => Gain | null): ColumnOf<T>[] {
  return grouped<T>('gain', 'Gain', [
    numberColumn('value', 'Mean', format, (row) => read(row)?.value),
    ...intervalColumns<T>(format, (row) => read(row)?.interval),
  ]);
}
