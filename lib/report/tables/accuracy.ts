import type { ModelWins, PromptResult, Spread } from '../../analysis/results.js';
import { meanOfPresent } from '../../analysis/statistics.js';
import type { Summary, TaskResult } from '../../summary/summary.js';
import { isPapersTask } from '../paper/numbers.js';
import {
  FORMATS,
  grouped,
  intervalColumns,
  MODEL,
  numberColumn,
  resultRows,
  SEED,
  TASK,
  textColumn,
  type ResultRow,
} from './columns.js';
import { buildTable, type ColumnOf, type ReportTable } from './table.js';

const SPREAD: [keyof Spread, key: string, title: string][] = [
  ['worst', 'worst', 'Worst'],
  ['lowerQuartile', 'lower_quartile', 'Lower quartile'],
  ['median', 'median', 'Median'],
  ['upperQuartile', 'upper_quartile', 'Upper quartile'],
  ['best', 'best', 'Best'],
];

export function spreadColumns<T>(read: (row: T) => Spread | null): ColumnOf<T>[] {
  return SPREAD.map(([field, key, title]) =>
    numberColumn<T>(key, title, FORMATS.percent, (row) => read(row)?.[field]),
  );
}

/** Only a built-in benchmark starts with a prompt that others use too. */
export function firstPromptName(results: TaskResult[]): 'customary' | 'first' {
  return results.every((result) => result.lmEval ?? (result.builtIn && !isPapersTask(result)))
    ? 'customary'
    : 'first';
}

/** The number that a benchmark would publish, beside what other prompts give. */
export function benchmarkTable({ results }: Summary): ReportTable {
  const percent = (key: string, title: string, read: (result: TaskResult) => number | null | undefined) =>
    numberColumn<ResultRow>(key, title, FORMATS.percent, ({ result }) => read(result));
  const measured = results.filter((result) => result.accuracySpread);
  const first = firstPromptName(measured);
  const note = [
    first === 'customary' && 'The customary prompt is the first of a task’s prompts.',
    measured.some(({ kind }) => kind === 'choice') && 'Norm. divides each score by its answer’s length.',
    'Q1 and Q3 are the quartiles. The intervals come from 1,000 resamples of the examples.',
  ];
  return buildTable(
    {
      id: 'benchmark',
      title: `Accuracy (%) of the ${first} prompt, and its spread over all prompts`,
      note: note.filter(Boolean).join(' '),
    },
    resultRows(measured),
    [
      MODEL,
      TASK,
      SEED,
      ...grouped<ResultRow>('customary', first === 'first' ? 'First prompt' : 'Customary', [
        percent('accuracy', 'Accuracy', ({ prompts }) => prompts[0].accuracy),
        ...intervalColumns<ResultRow>(FORMATS.percent, ({ result }) => result.accuracyIntervals?.firstPrompt),
        percent('accuracy_norm', 'Norm.', ({ prompts }) => prompts[0].accuracyNorm),
      ]),
      ...grouped<ResultRow>('median', 'All prompts', [
        percent('accuracy', 'Median', ({ accuracySpread }) => accuracySpread?.median),
        ...intervalColumns<ResultRow>(FORMATS.percent, ({ result }) => result.accuracyIntervals?.median),
      ]),
      ...grouped<ResultRow>('prompts', 'All prompts', [
        percent('worst', 'Worst', ({ accuracySpread }) => accuracySpread?.worst),
        percent('lower_quartile', 'Q1', ({ accuracySpread }) => accuracySpread?.lowerQuartile),
        percent('upper_quartile', 'Q3', ({ accuracySpread }) => accuracySpread?.upperQuartile),
        percent('best', 'Best', ({ accuracySpread }) => accuracySpread?.best),
      ]),
    ],
  );
}

export function seedSpreadTable({ seedSpreads = [] }: Summary): ReportTable {
  const rows = seedSpreads.flatMap((spread) => [
    { ...spread, prompt: 'customary', spread: spread.firstPrompt },
    { ...spread, prompt: 'median', spread: spread.median },
  ]);
  type Row = (typeof rows)[number];
  return buildTable<Row>(
    {
      id: 'seed-spread',
      title: 'Spread of accuracy (%) over seeds',
      note: 'A seed draws the sample and the demonstrations. The median prompt is found anew for each seed.',
    },
    rows,
    [
      textColumn('model', 'Model', ({ model }) => model),
      textColumn('task', 'Task', ({ task }) => task),
      textColumn('prompt', 'Prompt', ({ prompt }) => prompt),
      numberColumn('seeds', 'Seeds', FORMATS.count, ({ seeds }) => seeds.length),
      ...spreadColumns<Row>(({ spread }) => spread),
    ],
  );
}

export function winsTable({ modelWins = [], seedSpreads = [] }: Summary): ReportTable {
  return buildTable<ModelWins>(
    {
      id: 'wins',
      title: 'Share of prompts (%) under which each model beats the other',
      note: `Both are judged by accuracy on the same examples${seedSpreads.length > 0 ? ', on average over the seeds' : ''}.`,
    },
    modelWins,
    [
      textColumn('task', 'Task', ({ task }) => task),
      textColumn('model', 'Model A', ({ models }) => models[0]),
      numberColumn('wins', 'A wins', FORMATS.percent, ({ wins }) => wins[0]),
      textColumn('other_model', 'Model B', ({ models }) => models[1]),
      numberColumn('other_wins', 'B wins', FORMATS.percent, ({ wins }) => wins[1]),
      numberColumn('ties', 'Ties', FORMATS.percent, ({ ties }) => ties),
      numberColumn('prompts', 'Prompts', FORMATS.count, ({ prompts }) => prompts),
    ],
  );
}

/** What the paper's Table 1 illustrates. */
export function spreadTable({ results }: Summary): ReportTable {
  return buildTable(
    {
      id: 'spread',
      title: 'Spread of accuracy (%) over prompts',
      note: results.some(({ builtIn }) => builtIn === 'ag_news')
        ? 'The paper’s Table 1 shows AG News prompts from 40.9 to 71.2 on OPT 175B.'
        : 'Quartiles interpolate linearly between prompts.',
    },
    resultRows(results.filter((result) => result.accuracySpread)),
    [MODEL, TASK, SEED, ...spreadColumns<ResultRow>(({ result }) => result.accuracySpread)],
  );
}

/** The prompts whose answers are classes, where those are not all. */
function lettered({ prompts }: TaskResult): PromptResult[] | undefined {
  const own = prompts.filter(({ predictions }) => predictions);
  return own.length > 0 && own.length < prompts.length ? own : undefined;
}

export function baselinesTable({ results }: Summary): ReportTable {
  const some = results.some(lettered)
    ? ' Where only some prompts score letters, the whole row is about those.'
    : '';
  return buildTable(
    {
      id: 'baselines',
      title: 'Baselines and label bias',
      note: `A collapsed prompt gives at least 80% of the rows one label, well beyond that label’s share of the data.${some}`,
    },
    resultRows(results.filter((result) => result.labels.length > 0)),
    [
      MODEL,
      TASK,
      SEED,
      {
        ...textColumn<ResultRow>('covers', 'Covers', ({ result }) => {
          const own = lettered(result);
          return own && `the ${own.length} of ${result.prompts.length} prompts that score letters`;
        }),
        optional: true,
      },
      ...grouped<ResultRow>('average', 'Average prompt', [
        numberColumn('accuracy', 'Accuracy', FORMATS.percent, ({ result }) =>
          meanOfPresent((lettered(result) ?? result.prompts).map(({ accuracy }) => accuracy)),
        ),
        numberColumn('macro_f1', 'Macro-F1', FORMATS.percent, ({ result }) => result.averageMacroF1),
      ]),
      ...grouped<ResultRow>('majority', 'Majority class', [
        textColumn('label', 'Label', ({ result }) => result.majorityBaseline?.label),
        numberColumn(
          'accuracy',
          'Accuracy',
          FORMATS.percent,
          ({ result }) => result.majorityBaseline?.accuracy,
        ),
      ]),
      ...grouped<ResultRow>('predicted', 'Most predicted', [
        textColumn('label', 'Label', ({ result }) => result.commonestPrediction?.label),
        numberColumn('share', 'Share', FORMATS.percent, ({ result }) => result.commonestPrediction?.share),
      ]),
      ...grouped<ResultRow>('prompts', 'Prompts', [
        numberColumn('collapsed', 'Collapsed', FORMATS.count, ({ result }) => result.collapsedPrompts),
        numberColumn(
          'all',
          'All',
          FORMATS.count,
          ({ result }) => (lettered(result) ?? result.prompts).length,
        ),
      ]),
    ],
  );
}
