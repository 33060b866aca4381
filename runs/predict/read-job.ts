import type { DataSource } from '../../lib/config/data-source.js';
import { hasColumn } from '../../lib/datasets/columns.js';
import { shownKey, type Sample, type SampleRow } from '../../lib/datasets/sample.js';
import { rowError } from '../../lib/tables/core/table.js';
import { tableWarnings } from '../../lib/datasets/warnings.js';
import { sampleSizes } from '../../lib/ensemble/pool.js';
import { InputError } from '../../lib/errors.js';
import { checkLetters } from '../../lib/prompts/cell-prompt.js';
import type { Calibration } from '../../lib/selection/choices.js';
import { count, counted, quote, quoteAll } from '../../lib/wording.js';
import { flagFor } from '../start/one-task.js';
import { warnerOf } from '../start/options.js';
import { chunksOf, Sampler } from './chunks.js';
import { goldReader } from './golds.js';
import { classesFor, mostOptionsIn, type Chunk, type Job } from './job.js';
import type { PredictOptions } from './recipe.js';
import type { Request } from './request.js';

/** CBM takes each label's mean probability for its bias, which is far off on fewer distinct rows than these. */
const FEWEST_FOR_CBM = { rows: 10, perLabel: 2 };
const LABEL_FIX =
  'Name each value in --labels, as VALUE=WORD, or for class numbers set --data firstClass=0 or 1.';

/** Where a job's blobs go. */
export interface Keeper {
  keep(value: object): Promise<string>;
  /** Hears of each chunk once its blobs are kept. */
  onChunk?(chunk: Chunk): Promise<void>;
}

/**
 * Reads the input once, a chunk at a time, and draws the sample to learn from. `foreign` is the part of that sample
 * which the input lacks.
 */
export async function readJob(
  request: Request,
  options: PredictOptions,
  keeper: Keeper,
): Promise<{ job: Job; calibration: Calibration; foreign: Sample }> {
  const { recipe, train, ensemble } = request;
  const from = ensemble ? undefined : recipe.from;
  const known = train ? await trainingRows(request, train, options) : { rows: [], warnings: [] };
  const foreign = new Set((from ? recipe.sample.rows : known.rows).map(shownKey));
  const sampler = new Sampler(recipe.task.sampleSeed ?? 0);
  const file = await readChunks(request, options, keeper, (rows) => {
    if (!from) sampler.add(rows);
    if (foreign.size > 0) for (const row of rows) foreign.delete(shownKey(row));
  });

  const sampleOf = (rows: SampleRow[]): Sample => ({
    ...recipe.sample,
    rows,
    source: file.source,
    available: file.rows.labelled,
    skipped: file.rows.skipped,
  });
  const { trying, fitting } = sampleSizes(recipe.labels.length);
  // A row that is in both counts once, as a known one.
  const unlabelled = distinctRows([...known.rows, ...sampler.rows]).slice(known.rows.length);
  const withKnown = (size: number) => sampleOf([...unlabelled.slice(0, size), ...known.rows.slice(0, size)]);
  const sample = from ? recipe.sample : ensemble ? withKnown(fitting) : sampleOf(sampler.rows);
  const classes = classesFor(recipe.labels, file.mostOptions);
  const { calibration, warnings } = soundCalibration(request.calibration, sample, classes.length, from?.run);
  const fit =
    from?.fit && ('ensemble' in from.fit || from.fit.calibration === calibration) ? from.fit : undefined;
  // A new ensemble has a sample of its own, but its prompts were chosen by the earlier run's.
  const chosenBy = recipe.from && ensemble ? recipe.sample.rows.filter(({ gold }) => gold !== undefined) : [];
  const earlier = distinctRows([...(recipe.from?.learntEarlier ?? []), ...chosenBy]);
  const job = {
    labels: recipe.labels,
    classes,
    chunks: file.chunks,
    rows: file.rows,
    sample: await keeper.keep(sample),
    foreignExamples: foreign.size,
    trial: ensemble ? await keeper.keep(withKnown(trying)) : undefined,
    fit,
    learntBy: from?.run,
    learntEarlier: earlier.length > 0 ? await keeper.keep(earlier) : undefined,
    priors: request.priors,
    minConfidence: options.minConfidence || undefined,
    warnings: [...request.warnings, ...known.warnings, ...file.warnings, ...warnings],
  };
  return {
    job,
    calibration,
    foreign: { ...sample, rows: sample.rows.filter((row) => foreign.has(shownKey(row))) },
  };
}

async function readChunks(
  { recipe, data }: Request,
  options: PredictOptions,
  keeper: Keeper,
  see: (rows: SampleRow[]) => void,
) {
  const { task, prompts, labels } = recipe;
  const goldsOf = await goldReader(data, labels, task.builtIn);
  const file = { source: '', chunks: [] as Chunk[], rows: { labelled: 0, skipped: 0 }, mostOptions: 0 };
  const unknown = { rows: 0, first: '' };
  let last;
  for await (last of chunksOf(data, labels.length, options.signal)) {
    const { rows, answers, skipped, folder, table } = last;
    const sample: Sample = { ...recipe.sample, rows, source: table.source, available: rows.length, skipped };
    checkLetters(prompts, task.template, sample);
    const golds = goldsOf(last).map((gold, index) => {
      if (gold === undefined) return null;
      if (gold !== 'unknown') return gold;
      if (unknown.rows++ === 0) unknown.first = answers[index];
      return null;
    });
    const chunk = {
      sample: await keeper.keep(sample),
      golds: golds.some((gold) => gold !== null) ? await keeper.keep(golds) : undefined,
      examples: new Set(rows.map(shownKey)).size,
      folder,
    };
    await keeper.onChunk?.(chunk);
    see(rows);
    file.source = table.source;
    file.chunks.push(chunk);
    file.rows.labelled += rows.length;
    file.rows.skipped += skipped;
    file.mostOptions = Math.max(file.mostOptions, mostOptionsIn(sample));
  }
  const { table } = last as NonNullable<typeof last>;
  // Drawing the shots has given these already.
  if (!options.shots)
    tableWarnings(table, { kind: task.kind, prompts, data }).forEach(warnerOf(options, flagFor));
  const lacksColumn =
    options.label !== undefined && !options.shotsFrom && !options.train && !hasColumn(table, options.label);
  const warnings = [
    lacksColumn && `${file.source} has no column ${quote(options.label ?? '')}, so there is no accuracy.`,
    unknown.rows > 0 &&
      `The accuracy leaves out ${counted(unknown.rows, 'row')} whose label matches no answer, such as ${quote(unknown.first)}. ${LABEL_FIX}`,
  ].filter((warning) => typeof warning === 'string');
  return { ...file, warnings };
}

/** A sample of the labelled rows of `--train`. A label that is none of the task's is an error here. */
async function trainingRows({ recipe }: Request, train: DataSource, { signal }: PredictOptions) {
  const { labels, task } = recipe;
  const goldsOf = await goldReader(train, labels, task.builtIn);
  const sampler = new Sampler(task.sampleSeed ?? 0);
  let source = '';
  for await (const chunk of chunksOf(train, labels.length, signal)) {
    const golds = goldsOf(chunk);
    const bad = golds.indexOf('unknown');
    if (bad >= 0) {
      const known = quoteAll(labels.map(({ value }) => value));
      throw rowError(
        chunk.table,
        chunk.rows[bad].row,
        `the label ${quote(chunk.answers[bad])} is not one of ${known}. Correct it, or leave it empty. ${LABEL_FIX}`,
      );
    }
    sampler.add(
      chunk.rows.flatMap((row, index) =>
        golds[index] === undefined ? [] : { ...row, gold: golds[index] as number },
      ),
    );
    source = chunk.table.source;
  }
  const rows = distinctRows(sampler.rows);
  if (rows.length === 0) {
    throw new InputError(
      `${source} has no labelled row to learn from. Fill in its column ${quote(train.label ?? 'label')}, or name another with --label.`,
    );
  }
  const { fitting } = sampleSizes(labels.length);
  const warnings =
    rows.length > fitting
      ? [`The fit learns from a sample of ${count(fitting)} of the labelled rows of ${source}.`]
      : [];
  return { rows: rows.slice(0, fitting), warnings };
}

/** The first row of each example. */
function distinctRows(rows: SampleRow[]): SampleRow[] {
  const seen = new Set<string>();
  return rows.filter((row) => !seen.has(shownKey(row)) && seen.add(shownKey(row)));
}

/** CC needs no rows, so it stands in for CBM where they are too few. */
function soundCalibration(
  asked: Calibration,
  sample: Sample,
  classes: number,
  run?: string,
): { calibration: Calibration; warnings: string[] } {
  const rows = distinctRows(sample.rows).length;
  const fewest = Math.max(FEWEST_FOR_CBM.rows, FEWEST_FOR_CBM.perLabel * classes);
  if (asked !== 'cbm' || rows >= fewest) return { calibration: asked, warnings: [] };
  const warning =
    `Too few rows to calibrate on: ${run ?? sample.source} has ${count(rows)}, and CBM needs ${fewest}. ` +
    'CC, which needs none, is used instead. To use what a larger file taught, name its run with --run.';
  return { calibration: 'cc', warnings: [warning] };
}
