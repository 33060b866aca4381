import type { Pin } from '../../lib/backends/backend.js';
import { modelEndpoint } from '../../lib/config/models.js';
import { Place } from '../../lib/config/place.js';
import { resolveStore } from '../../lib/config/store-address.js';
import type { ModelConfig, Prompt } from '../../lib/config/types.js';
import type { Sample } from '../../lib/datasets/sample.js';
import { InputError } from '../../lib/errors.js';
import { Store, unlessDamaged } from '../../lib/store/store.js';
import type { Catalog } from '../catalog/catalog.js';
import { damagedRecord } from '../catalog/records.js';
import type { Run } from '../catalog/run.js';
import { outdatedCells } from '../results/outdated.js';
import { ONLY_RESULT } from '../spec/spec.js';
import { flagFor } from '../start/one-task.js';
import { logOf } from '../start/options.js';
import { storedFit } from './answers.js';
import { jobOf, learntEarlier } from './job.js';
import type { PredictOptions, Recipe } from './recipe.js';

/** With other values of these, a run's prompts would no longer be the ones that it chose. */
const FIXED_BY_RUN = [
  'revision',
  'dtype',
  'labels',
  'prompts',
  'chat',
  'shots',
  'seed',
  'maxInputTokens',
  'template',
  'separator',
  'system',
  'shotsFrom',
] as const;

type Own = Omit<Recipe, 'model' | 'task' | 'isPool'>;

/** The recipe of a command that takes its model and prompts from a run. `catalogOf` opens the runs of a store. */
export async function recipeFromRun(
  options: PredictOptions,
  catalogOf: (store: Store) => Catalog,
): Promise<Recipe> {
  const fixed = FIXED_BY_RUN.find((key) => options[key] !== undefined);
  if (fixed) throw new InputError(`${flagFor(fixed)} goes with --model. A run brings its own.`);
  const location = resolveStore(options.store);
  const run =
    options.run === undefined
      ? await latestSelect(location, catalogOf)
      : await catalogOf(await Store.open(location)).open(options.run);
  if (run.kind.name === 'sweep')
    throw new InputError(`${run.id} is not a run of select or predict. Name one, or give --model.`);
  const [pin] = await run.pins();
  if (!pin) throw unfinished(run);
  const outdated = await outdatedCells(run, ONLY_RESULT).catch(unlessDamaged);
  if (outdated) logOf(options).warn(`${run.id}: ${outdated.warning}`);
  const [[model], [task]] = [run.spec.models, run.spec.tasks];
  return {
    ...(run.kind.name === 'select' ? await fromSelect(run, options) : await fromPredict(run, pin, options)),
    model: {
      ...model,
      pool: options.pool ?? model.pool,
      revision: pin.revision,
      dtype: pin.dtype,
      ...serverOf(pin, options),
    },
    task,
    isPool: false,
  };
}

async function fromSelect(run: Run, options: PredictOptions): Promise<Own> {
  const { selection } = await run.summary();
  if (!selection) throw unfinished(run);
  const [task] = run.spec.tasks;
  if (task.kind !== 'choice' && selection.labels.length === 0)
    throw new InputError(`The run ${run.id} has no labels to choose between. Run select with --labels.`);
  const { k = 1 } = options;
  if (!Number.isInteger(k) || k < 1 || k > selection.selected.length)
    throw new InputError(`The run ${run.id} selected ${selection.selected.length}, so -k can't be ${k}.`);
  logOf(options).info(`Using the best ${k === 1 ? 'prompt' : `${k} prompts`} of ${run.id}.`);

  const sample = await run.store.getBlob<Sample>(task.sample);
  const { values, ...labelColumn } = task.written ?? {};
  // Only a choice by accuracy has learnt from its rows' labels.
  const rows =
    selection.by === 'accuracy' ? sample.rows : sample.rows.map((row) => ({ ...row, gold: undefined }));
  return {
    sample: { ...sample, rows },
    labels: sample.labels.map((word, index) => ({ value: values?.[index] ?? word, word })),
    prompts: selection.selected.slice(0, k).map(({ prompt: text, template, labels, words, answers }) => ({
      text,
      template,
      labels,
      words,
      answers,
    })),
    calibration: selection.calibration,
    columns: { text: selection.textColumns, ...selection.columns, ...labelColumn },
    from: { run: run.id },
  };
}

async function fromPredict(run: Run, pin: Pin, options: PredictOptions): Promise<Own> {
  if (options.k !== undefined)
    throw new InputError(`-k goes with a run of select, and ${run.id} is one of predict.`);
  const [job, fit, files] = await Promise.all([jobOf(run), storedFit(run, pin), run.read('files')]);
  if (!files) throw damagedRecord(run.store, run.id, 'files');
  // A calibration can be learnt again from that run's sample, but an ensemble's prompts are known only from its fit.
  if (!fit && run.spec.prediction?.ensemble) throw unfinished(run);
  logOf(options).info(`Using the fit of ${run.id}.`);
  const { text, fields, options: choices, label, firstClass } = files.data;
  return {
    sample: await run.store.getBlob<Sample>(job.sample),
    labels: job.labels,
    prompts: fit?.prompts ?? (await run.store.getBlob<Prompt[]>(run.spec.tasks[0].prompts)),
    calibration: run.kind.calibration,
    columns: { text, fields, options: choices, label, firstClass },
    from: { run: job.learntBy ?? run.id, fit: fit ?? job.fit, learntEarlier: await learntEarlier(run, job) },
  };
}

/** A run's server may have moved, but must still have the same model. */
function serverOf({ server }: Pin, { endpoint, servedName }: PredictOptions): Partial<ModelConfig> {
  if (!server && (endpoint ?? servedName) !== undefined)
    throw new InputError(
      "That run's model is on no server, so --endpoint and --served-name don't apply to it.",
    );
  return {
    ...(endpoint !== undefined && { endpoint: modelEndpoint(endpoint, new Place('--endpoint')) }),
    ...(servedName !== undefined && { servedName }),
    fingerprint: server?.fingerprint,
  };
}

function unfinished(run: Run): InputError {
  return new InputError(`The run ${run.id} has not finished. ${run.command('resume')} goes on.`);
}

async function latestSelect(location: string, catalogOf: (store: Store) => Catalog): Promise<Run> {
  const store = await Store.find(location);
  const run = store && (await catalogOf(store).latest('select-', ({ kind }) => kind.name === 'select'));
  if (run) return run;
  throw new InputError(
    'There is no prompt to use. Give --model and --labels, or name an earlier run with --run.',
  );
}
