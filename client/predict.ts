import path from 'node:path';
import type { Summary } from '../lib/analysis/summary.js';
import { resolvePath } from '../lib/config/local-path.js';
import { Place } from '../lib/config/place.js';
import { typedScalars } from '../lib/config/scalars.js';
import { resolveStore } from '../lib/config/store-address.js';
import { validate } from '../lib/config/validate.js';
import type { Sample } from '../lib/datasets/sample-types.js';
import { dataSourceSchema } from '../lib/datasets/source.js';
import { InputError } from '../lib/errors.js';
import { defaultOutput, outputFormat, readInputs } from '../lib/prediction/files.js';
import type { Prediction } from '../lib/prediction/write-predictions.js';
import { safeName } from '../lib/config/load.js';
import { distinctExamples } from '../lib/runs/pair-cells.js';
import type { Spec } from '../lib/runs/spec.js';
import { calibrationNamed } from '../lib/selection/choices.js';
import { Store } from '../lib/store/store.js';
import { errorOf, rethrowWithFlags } from './one-task-errors.js';
import { dataOf, nameOfData } from './one-task.js';
import { recipeOf, type PredictOptions } from './predict-recipe.js';
import { runSpec, type RunResult } from './run.js';

export type { PredictOptions };

export interface PredictResult extends Prediction, Pick<Summary, 'run' | 'state' | 'cells'> {
  warnings: string[];
}

/** Writes a copy of a data file with a label and probabilities on every row that has text. */
export async function predict(file: string, options: PredictOptions = {}): Promise<PredictResult> {
  const { store, spec, files } = await prepare(resolvePath('.', file), options).catch(rethrowWithFlags);
  return predictResultOf(await runSpec(store, spec, options, (run) => run.write('files', files)));
}

export function predictResultOf(result: RunResult): PredictResult {
  const { run, state, cells, prediction, results } = result;
  if (!prediction) throw errorOf(result);
  const [{ truncatedInputs, maxInputTokens }] = results;
  const { counts, rows, calibration } = prediction;
  const crowded = counts.find((label) => rows.labelled >= 10 && label.rows >= 0.8 * rows.labelled);
  const warnings = [
    truncatedInputs > 0 &&
      `${truncatedInputs} of ${rows.labelled} inputs were cut to ${maxInputTokens} tokens.`,
    crowded &&
      calibration !== 'cbm' &&
      `Most rows got "${crowded.label}". If the classes are of similar size, try --calibrate cbm: it computes nothing new.`,
  ].filter((warning) => typeof warning === 'string');
  return { run, state, cells, ...prediction, warnings };
}

async function prepare(file: string, options: PredictOptions) {
  const recipe = await recipeOf(file, options);
  const calibration = calibrationNamed(options.calibrate ?? recipe.calibration);
  const written = { text: recipe.textColumns, ...dataOf(options), file };
  const data = {
    ...validate(typedScalars(dataSourceSchema), { value: written, place: new Place('--data') }).value,
    file,
  };
  const { table, inputs } = await readInputs(data);
  const out = options.out === undefined ? defaultOutput(file, table) : path.resolve(options.out);
  outputFormat(file, table, out);
  const rows = inputs.flatMap((input, place) =>
    input === '' ? [] : [{ input, row: table.rows[place].row }],
  );
  if (rows.length === 0)
    throw new InputError(`${table.source} has no row with text. Check that --text names the right column.`);

  const skipped = inputs.length - rows.length;
  const sample: Sample = { ...recipe.sample, rows, source: table.source, available: rows.length, skipped };
  const store = await Store.openOrCreate(resolveStore(options.store));
  const task = {
    ...recipe.task,
    name: nameOfData(file),
    builtIn: undefined,
    sample: await store.putBlob(sample),
    prompts: await store.putBlob(recipe.prompts),
    cells: distinctExamples(sample).examples.length * recipe.prompts.length,
  };
  const name = safeName(`predict-${task.name}`);
  const spec: Spec = { name, models: [recipe.model], tasks: [task], prediction: { calibration } };
  return { store, spec, files: { data, out } };
}
