import { isDeepStrictEqual } from 'node:util';
import { dataSourceSchema, fieldsOf, type DataSource } from '../../lib/config/data-source.js';
import { Place } from '../../lib/config/place.js';
import { typedScalars, validate } from '../../lib/config/validate.js';
import {
  layoutColumnNames,
  readBuiltInLayout,
  withBuiltInColumns,
} from '../../lib/datasets/built-in-layout.js';
import { readBatches } from '../../lib/datasets/read-table.js';
import type { Example } from '../../lib/datasets/sample.js';
import { endingOf } from '../../lib/tables/copy.js';
import { InputError } from '../../lib/errors.js';
import { resolvePath } from '../../lib/paths.js';
import { calibrationNamed, checkMethods, type Calibration } from '../../lib/selection/choices.js';
import type { Store } from '../../lib/store/store.js';
import { quoteAll } from '../../lib/wording.js';
import type { Catalog } from '../catalog/catalog.js';
import type { Records } from '../catalog/run.js';
import { dataOf } from '../start/one-task.js';
import { pathOfInput } from './inputs.js';
import { resolvePriors } from './priors.js';
import { recipeFromRun } from './recipe-from-run.js';
import { givenPrompts, recipeFromOptions, type PredictOptions, type Recipe } from './recipe.js';

/** A command's options, checked and with all that a run brings filled in. */
export interface Request {
  recipe: Recipe;
  data: Records['files']['data'];
  train?: DataSource;
  /** It learns an ensemble: from a pool, or from any prompts once there are labels to learn from. */
  ensemble: boolean;
  calibration: Calibration;
  priors?: number[];
  warnings: string[];
}

/** `catalogOf` opens the runs of a store, among which the prompts may be. */
export async function requestOf(
  input: string | string[],
  options: PredictOptions,
  catalogOf: (store: Store) => Catalog,
): Promise<Request> {
  const paths = [input].flat().map((written) => resolvePath('.', written));
  if (paths.length === 0) throw new InputError('Name a file to label.');
  const { minConfidence = 0 } = options;
  if (!(minConfidence >= 0 && minConfidence <= 1))
    throw new InputError('--min-confidence must be from 0 to 1, such as 0.8 or 80%.');
  const file = paths.length === 1 ? paths[0] : paths;
  const isOwn = options.model !== undefined || givenPrompts(options).length > 0;
  const recipe = await (isOwn ? recipeFromOptions(file, options) : recipeFromRun(options, catalogOf));
  const written = {
    ...recipe.columns,
    ...(options.data?.unlabelled && { label: undefined }),
    ...dataOf(options),
    file,
  };
  const named = validate(typedScalars(dataSourceSchema), {
    value: written,
    place: new Place('--data'),
  }).value;
  const data = await withBenchmarkColumns({ ...named, file }, recipe.task.builtIn);
  checkColumns(data, recipe.sample.rows[0]);
  // Labels that were found in the data are its own values, which no numbers count through.
  if (isOwn && !options.labels && !data.options) data.firstClass = undefined;

  const train = options.train === undefined ? undefined : trainSource(data, resolvePath('.', options.train));
  if (train && recipe.task.kind === 'choice')
    throw new InputError(
      '--train needs the same labels on every row, and these rows have options. Leave it out.',
    );
  const ensemble = recipe.isPool || train !== undefined;
  const asked = calibrationNamed(options.calibrate ?? recipe.calibration);
  const calibratesItself = ensemble || 'ensemble' in (recipe.from?.fit ?? {});
  const calibration = calibratesItself ? 'none' : asked;
  checkMethods(recipe.task.kind, recipe.prompts, { calibration });
  const warnings =
    calibratesItself && options.calibrate
      ? ["--calibrate changes nothing here: an ensemble's fit already corrects each prompt's bias."]
      : [];
  const priors = options.priors && resolvePriors(options.priors, recipe.labels);
  return { recipe, data, train, ensemble, calibration, priors, warnings };
}

/** It has the input's columns. What says how to open the input applies only to a file of the same kind. */
function trainSource(data: Request['data'], file: string): DataSource {
  const { text, fields, label, firstClass } = data;
  const own = pathOfInput(data.file);
  if (file === own) return { ...data, unlabelled: undefined };
  const alike = endingOf(file) === endingOf(own) ? { ...data, unlabelled: undefined, split: undefined } : {};
  return { ...alike, text, fields, label, firstClass, file };
}

/** A run on a built-in benchmark named no columns, so they are found as in any copy of that benchmark. */
async function withBenchmarkColumns<T extends DataSource>(data: T, builtIn: string | undefined): Promise<T> {
  const layout = await readBuiltInLayout(builtIn);
  if (!layout.data.fields) return data;
  for await (const table of readBatches(data, layoutColumnNames(layout, data))) {
    if (table.rows.length === 0) continue;
    const { fields, options, label, firstClass } = withBuiltInColumns(data, layout, table);
    return { ...data, fields, options, label, firstClass };
  }
  return data;
}

/** The prompts need the parts that they were ranked with. `ranked` is any example of that run. */
function checkColumns(data: DataSource, ranked: Example): void {
  const wanted = Object.keys(ranked.fields ?? {}).sort();
  const given = fieldsOf(data)
    .map(([name]) => name)
    .sort();
  if (wanted.length > 0 && !isDeepStrictEqual(given, wanted)) {
    throw new InputError(
      `The run's prompts use the fields ${quoteAll(wanted)}. Name a column for each, as in --fields ${wanted[0]}=COLUMN.`,
    );
  }
  const extra =
    (given.length > wanted.length && '--fields') ||
    (data.options && !ranked.options && '--options') ||
    (data.text && ranked.input === '' && '--text');
  if (extra) throw new InputError(`The run's prompts have no place for ${extra}. Leave it out.`);
}
