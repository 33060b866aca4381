import { mean } from 'simple-statistics';
import { formatRows } from '../../cli/print/table.js';
import { highest, range } from '../../lib/lists.js';
import { percent } from '../../lib/wording.js';
import type { Bench } from '../setup.js';
import { peerScores } from './peers.js';
import { filesOf, MIXES, replay, type Mix, type Replayed, type Scores } from './replay.js';
import { scoresOf, secondsPerRow } from './spellsweep.js';
import { readTask, type Task } from './tasks.js';

const KNOWN_ROWS = 15;
/** The pipeline is slow, and labels each row by itself, so it gets the first rows of the equal file. */
const PIPELINE_ROWS = 60;
const TITLES: Record<Mix, string> = { equal: 'Equal', skewed: '80%', single: 'One class' };

interface Column {
  title: string;
  /** What `--skip` calls it. */
  method?: string;
  format?: (value: number) => string;
  measure: (task: Task, scores: Scores) => Promise<number> | number;
}

const seconds = (value: number): string => value.toFixed(3);

const replayed =
  (mix: Mix, field: keyof Omit<Replayed, 'answers'>, labelled?: number): Column['measure'] =>
  (_, scores) =>
    mean(filesOf(scores.golds, mix).map((file) => replay(scores, file, labelled)[field]));

const embedder = (task: Task) => peerScores(task, 'embedder', range(task.rows.length));
const pipelineRows = ({ golds }: Task) => filesOf(golds, 'equal')[0].slice(0, PIPELINE_ROWS);
const pipeline = (task: Task) => peerScores(task, 'pipeline', pipelineRows(task));

function accuracyOf({ golds }: Task, file: number[], scores: number[][]): number {
  return mean(file.map((row, at) => Number(highest(scores[at], 1)[0] === golds[row])));
}

/** Taking out each label's mean over the file helps the embedder on equal classes, and would ruin it on others. */
const embedded =
  (mix: Mix): Column['measure'] =>
  async (task) => {
    const { scores } = await embedder(task);
    const accuracies = filesOf(task.golds, mix).map((file) => {
      const means = task.labels.map((_, label) =>
        mix === 'equal' ? mean(file.map((row) => scores[row][label])) : 0,
      );
      return accuracyOf(
        task,
        file,
        file.map((row) => scores[row].map((score, label) => score - means[label])),
      );
    });
    return mean(accuracies);
  };

const COLUMNS: Column[] = [
  ...MIXES.map((mix) => ({ title: TITLES[mix], measure: replayed(mix, 'accuracy') })),
  { title: `80%, ${KNOWN_ROWS} labels`, measure: replayed('skewed', 'accuracy', KNOWN_ROWS) },
  { title: 'Confidence', measure: replayed('equal', 'confidence') },
  { title: 'Agreement', measure: replayed('equal', 'agreement') },
  ...MIXES.map((mix) => ({ title: `Embedder, ${TITLES[mix]}`, method: 'embedder', measure: embedded(mix) })),
  {
    title: 'Pipeline',
    method: 'pipeline',
    measure: async (task) => accuracyOf(task, pipelineRows(task), (await pipeline(task)).scores),
  },
  { title: 'predict, s', method: 'time', format: seconds, measure: secondsPerRow },
  {
    title: 'Embedder, s',
    method: 'embedder',
    format: seconds,
    measure: async (task) => (await embedder(task)).secondsPerRow,
  },
  {
    title: 'Pipeline, s',
    method: 'pipeline',
    format: seconds,
    measure: async (task) => (await pipeline(task)).secondsPerRow,
  },
];

export interface LabellingOptions {
  /** For each task, a JSON Lines file with `text` and `label`, in random order. */
  data?: Record<string, string>;
  /** The folder that keeps the store and every measurement. */
  keep?: string;
  skip?: string[];
}

export const SKIPPABLE = [...new Set(COLUMNS.flatMap(({ method }) => method ?? []))];

/** The accuracy of `predict` in percent for each mix of classes, and its seconds a row, beside its peers'. */
export async function labelling(
  bench: Bench,
  { data = {}, keep = bench.folder, skip = [] }: LabellingOptions,
): Promise<void> {
  if (Object.keys(data).length === 0) throw new Error('Give each task with --data TASK=FILE.');
  const columns = COLUMNS.filter(({ method }) => !method || !skip.includes(method));
  const table: { name: string; values: number[] }[] = [];
  for (const [name, file] of Object.entries(data)) {
    console.error(name);
    const task = await readTask(name, file, keep);
    const scores = await scoresOf(task);
    const values = [];
    for (const { measure } of columns) values.push(await measure(task, scores));
    table.push({ name: `${name}, ${task.labels.length} labels`, values });
  }
  const means = columns.map((_, index) => mean(table.map(({ values }) => values[index])));
  const lines = [...table, { name: 'Mean', values: means }].map(({ name, values }) => [
    name,
    ...values.map((value, index) => (columns[index].format ?? percent)(value)),
  ]);
  const numbers = range(columns.length).map((index) => index + 1);
  console.log(formatRows([['Task', ...columns.map(({ title }) => title)], ...lines], numbers));
}
