import path from 'node:path';
import { safeName } from '../../lib/config/load.js';
import { resolveStore } from '../../lib/config/store-address.js';
import { hashFiles } from '../../lib/datasets/file-hashes.js';
import { hashValue } from '../../lib/hash.js';
import type { OpenStore } from '../../lib/store/leases.js';
import { Store } from '../../lib/store/store.js';
import type { Catalog } from '../catalog/catalog.js';
import type { Spec } from '../spec/spec.js';
import { nameOfData } from '../start/one-task.js';
import type { Prepared } from '../start/snapshot.js';
import { pathOfInput } from './inputs.js';
import { checkOutput, defaultOutput, outlineOf } from './output.js';
import { readJob } from './read-job.js';
import type { PredictOptions } from './recipe.js';
import { requestOf } from './request.js';

/** Puts a file's chunks into the store. `catalogOf` opens the runs of a store, among which the prompts may be. */
export async function preparePredict(
  input: string | string[],
  options: PredictOptions,
  catalogOf: (store: Store) => Catalog,
  openStore: OpenStore = (location) => Store.openOrCreate(location),
): Promise<Prepared> {
  const request = await requestOf(input, options, catalogOf);
  const { recipe, data } = request;
  const outline = await outlineOf(data);
  const files = {
    data,
    out: options.out === undefined ? defaultOutput(data.file, outline) : path.resolve(options.out),
  };
  await checkOutput(files, outline);

  // The store is created only once the first chunk has proved sound.
  let opening: Promise<Store> | undefined;
  const open = () => (opening ??= openStore(resolveStore(options.store)));
  const keep = async (value: object) => (await open()).putBlob(value);
  const { job, calibration } = await readJob(request, options, { keep });
  const [first] = job.chunks;
  const task = {
    ...recipe.task,
    name: nameOfData(pathOfInput(data.file)),
    builtIn: undefined,
    files: await hashFiles(data),
    sample: first.sample,
    prompts: await keep(recipe.prompts),
    cells: first.examples * recipe.prompts.length,
  };
  const prediction = {
    calibration,
    files: hashValue(files),
    ensemble: request.ensemble || undefined,
    job: await keep(job),
  };
  const spec: Spec = {
    name: safeName(`predict-${task.name}`),
    models: [recipe.model],
    tasks: [task],
    prediction,
  };
  return { store: await open(), spec, records: { files } };
}
