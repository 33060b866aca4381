import { mean } from 'simple-statistics';
import { formatRows } from '../../cli/print/table.js';
import { isPresent, range } from '../../lib/lists.js';
import { percent } from '../../lib/wording.js';
import type { Bench } from '../setup.js';
import { zeroShotPipeline } from './pipeline.js';
import {
  bestSinglePrompt,
  withInstruct,
  withKnownLabels,
  withoutLabels,
  withStoredFit,
} from './spellsweep.js';
import { accuracyOf, readTask, type Task } from './tasks.js';

interface Column {
  title: string;
  /** What `--skip` calls it. */
  method?: string;
  format: (value: number) => string;
  measure: (task: Task) => Promise<number | null> | number;
}

const seconds = (value: number): string => value.toFixed(2);

/** `predict` comes first, so that its time is that of an empty store. */
const COLUMNS: Column[] = [
  {
    title: 'predict',
    format: percent,
    measure: async (task) => accuracyOf(task, (await withoutLabels(task)).answers),
  },
  {
    title: 'Instruct',
    method: 'instruct',
    format: percent,
    measure: async (task) => accuracyOf(task, (await withInstruct(task)).answers),
  },
  {
    title: '20 labels',
    method: 'known',
    format: percent,
    measure: async (task) => accuracyOf(task, await withKnownLabels(task)),
  },
  { title: 'Best prompt', method: 'best', format: percent, measure: bestSinglePrompt },
  { title: 'Commonest', format: percent, measure: commonestShare },
  {
    title: 'Pipeline',
    method: 'pipeline',
    format: percent,
    measure: async (task) => (await zeroShotPipeline(task)).accuracy,
  },
  {
    title: 'predict, s',
    format: seconds,
    measure: async (task) => (await withoutLabels(task)).secondsPerRow,
  },
  {
    title: 'Stored fit, s',
    method: 'further',
    format: seconds,
    measure: async (task) => (await withStoredFit(task)).secondsPerRow,
  },
  {
    title: 'Pipeline, s',
    method: 'pipeline',
    format: seconds,
    measure: async (task) => (await zeroShotPipeline(task)).secondsPerRow,
  },
];

export interface LabellingOptions {
  /** For each task, a JSON Lines file with `text` and `label`, in random order. */
  data?: Record<string, string>;
  /** The folder that keeps the store and every measurement. */
  keep?: string;
  skip?: string[];
  examples?: number;
}

export const SKIPPABLE = [...new Set(COLUMNS.flatMap(({ method }) => method ?? []))];

/** The accuracy of `predict` in percent and its seconds a row, beside those of other ways to label the same rows. */
export async function labelling(
  bench: Bench,
  { data = {}, keep = bench.folder, skip = [], examples }: LabellingOptions,
): Promise<void> {
  if (Object.keys(data).length === 0) throw new Error('Give each task with --data TASK=FILE.');
  const columns = COLUMNS.filter(({ method }) => !method || !skip.includes(method));
  const table: { name: string; values: (number | null)[] }[] = [];
  for (const [name, file] of Object.entries(data)) {
    const task = await readTask(name, file, keep, examples);
    const values = [];
    for (const { title, measure } of columns) {
      console.error(`${name}: ${title}`);
      values.push(await measure(task));
    }
    table.push({ name: `${name}, ${task.rows.length} rows`, values });
  }
  const means = columns.map((_, index) => {
    const own = table.map(({ values }) => values[index]);
    return own.every(isPresent) ? mean(own) : null;
  });
  const lines = [...table, { name: 'Mean', values: means }].map(({ name, values }) => [
    name,
    ...values.map((value, index) => (value === null ? '–' : columns[index].format(value))),
  ]);
  console.log(
    formatRows(
      [['Task', ...columns.map(({ title }) => title)], ...lines],
      range(columns.length).map((index) => index + 1),
    ),
  );
}

function commonestShare(task: Task): number {
  return Math.max(
    ...task.labels.map((_, label) =>
      accuracyOf(
        task,
        task.rows.map(() => label),
      ),
    ),
  );
}
