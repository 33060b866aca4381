import { setTimeout as sleep } from 'node:timers/promises';
import type { ConfigSource, Overrides } from '../lib/config/load.js';
import { InputError } from '../lib/errors.js';
import type { Start } from '../lib/store/leases.js';
import type { Summary } from '../lib/summary/summary.js';
import { workflowIdOf, type Run } from '../runs/catalog/run.js';
import { withGrownPools } from '../runs/expand/configured.js';
import { catalogOf } from '../runs/kinds.js';
import { preparePredict } from '../runs/predict/prepare.js';
import type { PredictOptions } from '../runs/predict/recipe.js';
import { predictResultOf, type Prediction, type PredictResult } from '../runs/predict/result.js';
import { prepareSelect, type SelectOptions } from '../runs/select/prepare.js';
import { selectResultOf, type SelectResult } from '../runs/select/result.js';
import { rethrowWithFlags } from '../runs/start/one-task.js';
import { logOf, starting, type JobOptions, type StoreOptions } from '../runs/start/options.js';
import { prepareSweep, type Prepared } from '../runs/start/snapshot.js';
import { expand } from './expand.js';
import { openRun } from './results.js';
import { status, type RunStatus } from './status.js';
import { withCluster } from './temporal/cluster.js';
import { configuredTemporal, requiredTemporal, withClient } from './temporal/connection.js';
import { followRun, idlePoolWarnings, oneAtATime, startRun } from './temporal/drive.js';
import { hereOrOnWorkers } from './temporal/find-folders.js';
import { serverOf } from './temporal/live-status.js';
import { endOutdatedRun } from './temporal/outdated.js';

const DETACHED_NEED = 'A detached run needs a Temporal server that outlives this command.';

const CANCEL_SECONDS = 10;

export type RunOptions = Overrides & JobOptions;

export interface RunResult extends Summary {
  /** Where the HTML report is. */
  report: string;
  /** On a finished run of `predict`. */
  prediction?: Prediction;
}

/** Runs a config's sweep, computing only the cells that its store lacks. A failed run's `missing` says what is left. */
export async function run(config: ConfigSource, options: RunOptions = {}): Promise<RunResult> {
  return begin(options, (start) => prepareRun(config, options, start));
}

function prepareRun(source: ConfigSource, options: RunOptions, { open }: Start): Promise<Prepared> {
  return prepareSweep(source, options, hereOrOnWorkers(options), open, (config) =>
    withGrownPools(config, options, expand),
  );
}

/** Finds a model's best prompts for a data file or a built-in task. Only `by: 'accuracy'` reads labels to choose them. */
export async function select(data: string, options: SelectOptions): Promise<SelectResult> {
  return selectResultOf(await begin(options, ({ open }) => prepareSelect(data, options, expand, open)));
}

/** Writes a copy of a data file with a label and probabilities on every row that has text. */
export async function predict(file: string | string[], options: PredictOptions = {}): Promise<PredictResult> {
  const prepare = ({ open }: Start) => preparePredict(file, options, catalogOf, open).catch(rethrowWithFlags);
  return predictResultOf(await begin(options, prepare));
}

/** Finishes a run with the data, prompts and model revisions that it began with. */
export async function resume(idOrName: string, options: StoreOptions & JobOptions = {}): Promise<RunResult> {
  const found = await openRun(idOrName, options);
  await found.kind.checkDelivery?.(found);
  return oneAtATime(found.store, found.spec, options, () =>
    starting(options, async (start) => {
      await start.hold(found.store);
      return complete(found, true, start, options);
    }),
  );
}

/** Starts a config's sweep on the configured Temporal server, and gives the run's id without waiting. */
export async function runDetached(config: ConfigSource, options: RunOptions = {}): Promise<string> {
  requiredTemporal(DETACHED_NEED);
  return starting(options, async (start) => {
    const { store, spec } = await prepareRun(config, options, start);
    return detach(await catalogOf(store).runFor(spec), false, options);
  });
}

export async function resumeDetached(
  idOrName: string,
  options: StoreOptions & JobOptions = {},
): Promise<string> {
  requiredTemporal(DETACHED_NEED);
  const found = await openRun(idOrName, options);
  return starting(options, async (start) => {
    await start.hold(found.store);
    return detach(found, true, options);
  });
}

function begin(options: JobOptions, prepare: (start: Start) => Promise<Prepared>): Promise<RunResult> {
  return starting(options, async (start) => {
    const { store, spec, records } = await prepare(start);
    return oneAtATime(store, spec, options, async () => {
      const run = await catalogOf(store).runFor(spec);
      if (records) await run.write('files', records.files);
      return complete(run, false, start, options);
    });
  });
}

async function complete(run: Run, resumed: boolean, start: Start, options: JobOptions): Promise<RunResult> {
  logOf(options).info(`Run ${run.id}, stored in ${run.store.location}.`);
  await withCluster(options, async (cluster) => {
    const handle = await startRun(cluster, run, resumed);
    await start.end();
    await followRun(cluster, run, handle, options);
  });
  const summary = await run.summary();
  const delivered = summary.state === 'completed' ? await run.kind.deliver?.(run, options.signal) : undefined;
  return { ...summary, report: run.reportLocation, ...delivered };
}

function detach(run: Run, resumed: boolean, options: JobOptions): Promise<string> {
  return withCluster(options, async (cluster) => {
    await startRun(cluster, run, resumed);
    for (const warning of await idlePoolWarnings(cluster, run)) logOf(options).warn(warning);
    return run.id;
  });
}

/** Stops a running run, and gives its status. Finished shards are kept, and a run that has ended is left as it is. */
export async function cancel(idOrName: string, options: StoreOptions = {}): Promise<RunStatus> {
  const run = await openRun(idOrName, options);
  const fleet = configuredTemporal();
  const last = await run.read('status');
  if (fleet && last?.state === 'running' && !last.owner) {
    const ended = await withClient(fleet, (client) => endOutdatedRun(client, run));
    if (ended) await run.setStatus({ state: 'cancelled' });
  }
  const { state } = await status(run.id, options);
  if (state === 'interrupted') await run.setStatus({ state: 'cancelled' });
  if (state === 'running') {
    const record = await run.read('status');
    const target = serverOf(record);
    if (!target) {
      const fix = record?.owner
        ? `Cancel it on ${record.owner.host}.`
        : 'Set TEMPORAL_ADDRESS to its server.';
      throw new InputError(`The run ${run.id} is running out of this command's reach. ${fix}`);
    }
    await withClient(target, (client) => client.workflow.getHandle(workflowIdOf(run)).cancel());
    // The workflow records its own end, which takes a control worker.
    const deadline = Date.now() + CANCEL_SECONDS * 1000;
    while (Date.now() < deadline && (await run.read('status'))?.state === 'running') await sleep(200);
  }
  return status(run.id, options);
}
