import type { Summary } from '../lib/analysis/summary.js';
import { loadConfig, type ConfigSource, type Overrides } from '../lib/config/load.js';
import type { Prediction } from '../lib/prediction/write-predictions.js';
import { runFor } from '../lib/runs/catalog.js';
import type { Run } from '../lib/runs/run.js';
import { freeze } from '../lib/runs/snapshot.js';
import type { Spec } from '../lib/runs/spec.js';
import type { Store } from '../lib/store/store.js';
import { withCluster } from './cluster.js';
import { requiredTemporal } from './connection.js';
import { followRun, idlePoolWarnings, oneAtATime, startRun } from './drive.js';
import { logOf, type JobOptions } from './events.js';
import { openRun, summaryOf, type StoreOptions } from './results.js';

const DETACHED_NEED = 'A detached run needs a Temporal server that outlives this command.';

export type RunOptions = Overrides & JobOptions;

export interface RunResult extends Summary {
  /** Where the HTML report is. */
  report: string;
  /** On a finished run of `predict`. */
  prediction?: Prediction;
}

/** Runs a config's sweep, computing only the cells that its store lacks. A failed run's `missing` says what is left. */
export async function run(config: ConfigSource, options: RunOptions = {}): Promise<RunResult> {
  const { store, spec } = await prepare(config, options);
  return runSpec(store, spec, options);
}

/** `before` may add records to the run before it starts. */
export function runSpec(
  store: Store,
  spec: Spec,
  options: JobOptions,
  before?: (run: Run) => Promise<void>,
): Promise<RunResult> {
  return oneAtATime(store, spec, options, async () => {
    const run = await runFor(store, spec);
    await before?.(run);
    return complete(run, false, options);
  });
}

/** Finishes a run with the data, prompts and model revisions that it began with. */
export async function resume(idOrName: string, options: StoreOptions & JobOptions = {}): Promise<RunResult> {
  const found = await openRun(idOrName, options);
  return oneAtATime(found.store, found.spec, options, () => complete(found, true, options));
}

/** Starts a config's sweep on the configured Temporal server, and gives the run's id without waiting. */
export async function runDetached(config: ConfigSource, options: RunOptions = {}): Promise<string> {
  requiredTemporal(DETACHED_NEED);
  const { store, spec } = await prepare(config, options);
  return detach(await runFor(store, spec), false, options);
}

export async function resumeDetached(
  idOrName: string,
  options: StoreOptions & JobOptions = {},
): Promise<string> {
  requiredTemporal(DETACHED_NEED);
  return detach(await openRun(idOrName, options), true, options);
}

export async function prepare(
  file: ConfigSource,
  overrides: Overrides,
): Promise<{ store: Store; spec: Spec }> {
  return freeze(await loadConfig(file, overrides));
}

async function complete(run: Run, keepPins: boolean, options: JobOptions): Promise<RunResult> {
  logOf(options).info(`Run ${run.id}, stored in ${run.store.location}.`);
  await withCluster(options, async (cluster) =>
    followRun(cluster, run, await startRun(cluster, run, keepPins), options),
  );
  const result = { ...(await summaryOf(run)), report: run.reportLocation };
  if (!run.spec.prediction || result.state !== 'completed') return result;
  const { writePredictions } = await import('../lib/prediction/write-predictions.js');
  return { ...result, prediction: await writePredictions(run) };
}

function detach(run: Run, keepPins: boolean, options: JobOptions): Promise<string> {
  return withCluster(options, async (cluster) => {
    await startRun(cluster, run, keepPins);
    for (const warning of await idlePoolWarnings(cluster, run)) logOf(options).warn(warning);
    return run.id;
  });
}
