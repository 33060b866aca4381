import { resolveStore } from '../../lib/config/store-address.js';
import { modelName } from '../../lib/config/types.js';
import { MOST_KEPT } from '../../lib/ensemble/choose-prompts.js';
import { hashValue } from '../../lib/hash.js';
import { Store } from '../../lib/store/store.js';
import type { Catalog } from '../catalog/catalog.js';
import type { Blobs } from '../spec/cells.js';
import { Estimator, together, type Workload } from '../work/estimate.js';
import type { Pace } from '../work/pace.js';
import { scoresSample, type Chunk } from './job.js';
import { pieceCells, type Piece } from './pieces.js';
import { readJob } from './read-job.js';
import type { PredictOptions } from './recipe.js';
import { requestOf } from './request.js';

export interface PredictPlan extends Workload {
  model: string;
  store: string;
  rows: number;
  /** How many prompts score every row. */
  prompts: number;
  /** The cells of every row, and those that only the fit needs. */
  labelling: Workload;
  learning: Workload;
  /** What its times rest on. */
  paces: Pace[];
  notes: string[];
}

/** What a `predict` would compute. It writes nothing, and needs neither Python, Temporal nor a model. */
export async function planPrediction(
  input: string | string[],
  options: PredictOptions,
  catalogOf: (store: Store) => Catalog,
): Promise<PredictPlan> {
  const request = await requestOf(input, options, catalogOf);
  const { model, task, prompts } = request.recipe;
  const location = resolveStore(options.store);
  const store = await Store.find(location);
  const estimator = await Estimator.of(store, model);
  const held = new Map<string, object>();
  const blobs: Blobs = { getBlob: <T>(hash: string) => Promise.resolve(held.get(hash) as T) };
  const hold = (value: object): string => {
    const hash = hashValue(value);
    held.set(hash, value);
    return hash;
  };
  const workloadOf = async (piece: Piece): Promise<Workload> => {
    if (!store || !estimator.pin) return estimator.workload(blobs, { ...task, ...piece });
    const cells = await pieceCells(blobs, task, piece, estimator.pin);
    return estimator.workloadOf(store, cells);
  };

  const kept = request.ensemble ? prompts.slice(0, MOST_KEPT) : prompts;
  const chunks: Workload[] = [];
  const onChunk = async ({ sample, folder }: Chunk): Promise<void> => {
    chunks.push(await workloadOf({ sample, folder, prompts: hold(kept) }));
    held.clear();
  };
  const { job, calibration, foreign } = await readJob(request, options, {
    keep: (value) => Promise.resolve(hold(value)),
    onChunk,
  });
  const lessons: Workload[] = [];
  if (job.trial && prompts.length > kept.length)
    lessons.push(await workloadOf({ sample: job.trial, prompts: hold(prompts.slice(kept.length)) }));
  if (foreign.rows.length > 0 && scoresSample(job, calibration))
    lessons.push(await workloadOf({ sample: hold(foreign), prompts: hold(kept) }));

  const [labelling, learning] = [together(chunks), together(lessons)];
  const unsure = `Which prompts are kept is not known yet, so the pool's first ${kept.length} stand for them.`;
  return {
    model: modelName(model),
    store: location,
    rows: job.rows.labelled,
    prompts: kept.length,
    ...together([labelling, learning]),
    labelling,
    learning,
    paces: [estimator.pace],
    notes: [...(request.ensemble ? [unsure] : []), ...estimator.notes, ...job.warnings],
  };
}
