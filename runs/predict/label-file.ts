import { shownKey, type Example } from '../../lib/datasets/sample.js';
import { ExplainedError } from '../../lib/errors.js';
import { sumOf } from '../../lib/lists.js';
import type { Store } from '../../lib/store/store.js';
import type { Labelling } from '../../lib/summary/labelling.js';
import type { NewColumns } from '../../lib/tables/copy.js';
import { rowError, type AddedValue } from '../../lib/tables/core/table.js';
import { quote } from '../../lib/wording.js';
import type { Records, Run } from '../catalog/run.js';
import { answeredChunks, type Answered } from './answers.js';
import { pathOfInput, readInputs } from './inputs.js';
import { jobOf, type Job } from './job.js';
import { checkOutput, outlineOf, writeCopy, type Written } from './output.js';
import type { Prediction } from './result.js';

const CHANGED =
  'its text has changed since the run began. Run the predict command again: stored cells are reused.';

type Names = Pick<Job, 'labels' | 'classes'>;

async function filesOf(run: Run): Promise<Records['files']> {
  const files = await run.read('files');
  if (files) return files;
  throw new ExplainedError(`Parts of the run ${run.id} are damaged or gone. Run the predict command again.`);
}

/** Refuses to go on with a run whose file can no longer be read or written. */
export async function checkFiles(run: Run): Promise<void> {
  const files = await filesOf(run);
  await checkOutput(files, await outlineOf(files.data));
}

/** Writes the file of a completed run. */
export async function writePredictions(run: Run, signal?: AbortSignal): Promise<Prediction> {
  const [files, job, { labelling }] = await Promise.all([filesOf(run), jobOf(run), run.summary()]);
  if (!labelling)
    throw new ExplainedError(`An earlier release ended the run. ${run.command('resume')} writes its file.`);
  const written = await labelFile(run.store, files, job, answeredChunks(run), signal);
  await run.setStatus({ state: 'completed' });
  const warnings = [...written.warnings, ...labelling.warnings];
  return { out: files.out, ...labelling, ...written, warnings, advice: adviceOn(run, labelling, files.data) };
}

/** The keys of a data source that a run brings, or that a command gives by other means than --data. */
const BROUGHT = ['file', 'text', 'fields', 'options', 'label', 'firstClass', 'unlabelled'];

function adviceOn(
  run: Run,
  { toLabel, evaluation }: Labelling,
  data: Records['files']['data'],
): string | undefined {
  if (!toLabel || (toLabel.length === 0 && !evaluation)) return undefined;
  const { file, label = 'label' } = data;
  const keys = Object.entries<unknown>(data).filter(([key]) => !BROUGHT.includes(key));
  const flags = [
    '--run',
    run.id,
    '--train',
    pathOfInput(file),
    ...keys.flatMap(([key, value]) => ['--data', `${key}=${String(value)}`]),
  ];
  const command = run.store.command('predict', ...[file].flat(), ...flags);
  if (toLabel.length === 0)
    return `This learns from the file's own labels, and reuses the scores: ${command}`;
  const rows = `${toLabel.length === 1 ? 'row' : 'rows'} ${toLabel.join(', ')}`;
  return `A few labels may help much. In the input's column ${quote(label)}, label the ${rows}, which were drawn at random. Then this learns from them, and reuses the scores: ${command}`;
}

/** Reads the input again beside its chunks' answers. Within a chunk, its rows may have been sorted or removed since. */
export async function labelFile(
  store: Store,
  files: Records['files'],
  names: Names,
  chunks: Iterator<Answered> | AsyncIterator<Answered>,
  signal?: AbortSignal,
): Promise<Written & Pick<Prediction, 'rows' | 'counts'>> {
  const { columns, types, valuesOf } = answerColumns(names);
  const counts = names.classes.map((label) => ({ label, rows: 0 }));
  let [skipped, unsure] = [0, 0];
  let current: { chunk: Answered; indexes: Map<string, number> } | undefined;
  let rowsLeft = 0;
  const advance = async (): Promise<void> => {
    const next = await chunks.next();
    const rows = next.done ? undefined : next.value.measured.sample.rows;
    rowsLeft = rows?.length ?? Infinity;
    if (rows)
      current = {
        chunk: next.value as Answered,
        indexes: new Map(rows.map((row, index) => [shownKey(row), index])),
      };
  };

  async function* batches(): NewColumns['batches'] {
    for await (const { table, examples } of readInputs(files.data, signal)) {
      const values: AddedValue[][] = [];
      for (const example of examples) {
        if (!example) {
          skipped++;
          values.push(columns.map(() => null));
          continue;
        }
        if (rowsLeft === 0) await advance();
        rowsLeft--;
        const index = current?.indexes.get(shownKey(example));
        if (!current || index === undefined) throw rowError(table, table.rows[values.length].row, CHANGED);
        if (current.chunk.unsure[index]) unsure++;
        else counts[current.chunk.answers[index]].rows++;
        values.push(valuesOf(current.chunk, index, example));
      }
      yield { table, values };
    }
  }
  const written = await writeCopy(store, files, { columns, types, batches: batches() });
  return {
    ...written,
    rows: { labelled: sumOf(counts, ({ rows }) => rows), skipped, ...(unsure > 0 && { unsure }) },
    counts,
  };
}

/**
 * `prediction`, and `p_LABEL` for each label. Options go by their letters, and the likeliest one's has a column too.
 * Where the data has other values for the labels, those come last.
 */
function answerColumns({ labels, classes }: Names) {
  const before = labels.length === 0 ? ['prediction', 'prediction_letter'] : ['prediction'];
  const after = labels.some(({ value, word }) => value !== word) ? ['prediction_value'] : [];
  const text = () => 'text' as const;
  return {
    columns: [...before, ...classes.map((label) => `p_${label}`), ...after],
    types: [...before.map(text), ...classes.map(() => 'number' as const), ...after.map(text)],
    valuesOf: (
      { measured, answers, unsure, probabilities }: Answered,
      row: number,
      { options }: Example,
    ): AddedValue[] => {
      const answer = answers[row];
      const shares = classes.map((_, at) =>
        at < (options ?? classes).length ? probabilities[row * measured.grid.labels + at] : null,
      );
      const named = (name: string) => (unsure[row] ? null : name);
      if (options) return [named(options[answer]), named(classes[answer]), ...shares];
      return [named(classes[answer]), ...shares, ...after.map(() => named(labels[answer].value))];
    },
  };
}
