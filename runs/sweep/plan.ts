import type { ResultName } from '../../lib/analysis/results.js';
import { loadConfig, type ConfigSource, type Overrides } from '../../lib/config/load.js';
import { distinct, groupBy } from '../../lib/lists.js';
import { Store } from '../../lib/store/store.js';
import { expansionNotes } from '../expand/configured.js';
import { nameOf, resultsOf } from '../spec/spec.js';
import { withFolders } from '../start/globs.js';
import type { JobOptions } from '../start/options.js';
import { blobsOf, readingOf, takeSnapshot } from '../start/snapshot.js';
import { Estimator, together, type Workload } from '../work/estimate.js';
import type { Pace } from '../work/pace.js';
import { showCell, type ShownCell } from './show.js';

export interface Plan extends Workload {
  name: string;
  store: string;
  pools: (Workload & { pool: string; models: string[] })[];
  /** `revision` is the one whose stored cells are counted: the last that a run on this store resolved. */
  tasks: (Workload & ResultName & { pool: string; revision?: string })[];
  /** For each model, what its times rest on. */
  paces: Pace[];
  /** Where more may be computed than is counted. */
  notes: string[];
  /** With `show`: the first cell of each task. */
  shown?: ShownCell[];
}

export interface PlanOptions extends Overrides, Pick<JobOptions, 'onEvent'> {
  show?: boolean;
}

/** What a config would compute. It writes nothing, and needs neither the engine, Temporal nor a model. */
export async function plan(file: ConfigSource, options: PlanOptions = {}): Promise<Plan> {
  const config = await withFolders(await loadConfig(file, options), options);
  const snapshot = await takeSnapshot(config, readingOf(options));
  const { spec } = snapshot;
  const blobs = blobsOf(snapshot);
  const store = await Store.find(config.store);
  const estimators = await Promise.all(spec.models.map((model) => Estimator.of(store, model, spec.fresh)));
  const tasks: Plan['tasks'] = [];
  for (const result of resultsOf(spec)) {
    const [task, estimator] = [spec.tasks[result.task], estimators[result.model]];
    const { pin } = estimator;
    const workload = await estimator.workload(blobs, task);
    tasks.push({
      ...nameOf(spec, result),
      pool: spec.models[result.model].pool,
      revision: pin?.revision,
      ...workload,
    });
  }
  const pools = groupBy(tasks, ({ pool }) => pool).map((own) => ({
    pool: own[0].pool,
    models: distinct(own.map(({ model }) => model)),
    ...together(own),
  }));
  const notes = [...expansionNotes(config), ...estimators.flatMap((estimator) => estimator.notes)];

  const paces = estimators.map(({ pace }) => pace);
  const shown = options.show
    ? await Promise.all(spec.tasks.map((task) => showCell(blobs, task, spec.models)))
    : undefined;
  return { name: spec.name, store: config.store, ...together(tasks), pools, tasks, paces, notes, shown };
}
