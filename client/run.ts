import path from 'node:path';
import { configFile, type ConfigSource, type Overrides } from '../lib/config/load.js';
import { hashValue } from '../lib/hash.js';
import { withLock } from '../lib/processes/lock.js';
import { placeOf } from '../lib/store/copies.js';
import type { Start, Waiting } from '../lib/store/leases.js';
import type { Store } from '../lib/store/store.js';
import type { Summary } from '../lib/summary/summary.js';
import { RunLease, waitForHolder } from '../runs/catalog/lease.js';
import type { Run } from '../runs/catalog/run.js';
import { withGrownPools } from '../runs/expand/configured.js';
import { catalogOf } from '../runs/kinds.js';
import { preparePredict } from '../runs/predict/prepare.js';
import type { PredictOptions } from '../runs/predict/recipe.js';
import { predictResultOf, type Prediction, type PredictResult } from '../runs/predict/result.js';
import { prepareSelect, type SelectOptions } from '../runs/select/prepare.js';
import { selectResultOf, type SelectResult } from '../runs/select/result.js';
import { identityOf, type Spec } from '../runs/spec/spec.js';
import { rethrowWithFlags } from '../runs/start/one-task.js';
import { logOf, starting, type JobOptions, type StoreOptions } from '../runs/start/options.js';
import { prepareSweep, type Prepared } from '../runs/start/snapshot.js';
import { expand } from './expand.js';
import { openRun } from './results.js';
import { configuredTemporal, requiredTemporal, type TemporalTarget } from './temporal/connection.js';
import { followRun, idlePoolWarnings, type Launch } from './temporal/drive.js';
import { hereOrOnWorkers } from './temporal/find-folders.js';
import { onFleet } from './temporal/fleet-run.js';
import { scoreHere } from './temporal/local-run.js';

const DETACHED_NEED = 'A detached run needs a Temporal server that outlives this command.';

const WRITING = 'writing its file';

export type RunOptions = Overrides & JobOptions;

export interface RunResult extends Summary {
  /** Where the HTML report is. */
  report: string;
  /** On a finished run of `predict`. */
  prediction?: Prediction;
}

/** Runs a config's sweep, computing only the cells that its store lacks. A failed run's `missing` says what is left. */
export async function run(config: ConfigSource, options: RunOptions = {}): Promise<RunResult> {
  return begin(options, (start) => prepareRun(config, options, start), commandOf(config, options));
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
  return oneAtATime(found.store, found.spec, options, async () => {
    await waitForHolder(found, waitingOf(options));
    return starting(options, async (start) => {
      await start.hold(found.store);
      return complete(found, { resumed: true }, start, options);
    });
  });
}

/** Starts a config's sweep on the configured Temporal server, and gives the run's id without waiting. */
export async function runDetached(config: ConfigSource, options: RunOptions = {}): Promise<string> {
  const fleet = requiredTemporal(DETACHED_NEED);
  return starting(options, async (start) => {
    const { store, spec } = await prepareRun(config, options, start);
    const launch = { command: commandOf(config, options) };
    return detach(fleet, await freeRunFor(store, spec, options), launch, start, options);
  });
}

export async function resumeDetached(
  idOrName: string,
  options: StoreOptions & JobOptions = {},
): Promise<string> {
  const fleet = requiredTemporal(DETACHED_NEED);
  const found = await openRun(idOrName, options);
  await waitForHolder(found, waitingOf(options));
  return starting(options, async (start) => {
    await start.hold(found.store);
    return detach(fleet, found, { resumed: true }, start, options);
  });
}

/** Undefined where `--models` may name a folder of the working directory, or the mistake that is to be corrected. */
function commandOf(config: ConfigSource, { examples, models, tasks }: Overrides): string[] | undefined {
  if (typeof config !== 'string' || models) return undefined;
  return [
    ...['run', path.resolve(configFile(config))],
    ...(examples ? ['--examples', String(examples)] : []),
    ...(tasks ? ['--tasks', tasks.join(',')] : []),
  ];
}

function begin(
  options: JobOptions,
  prepare: (start: Start) => Promise<Prepared>,
  command?: string[],
): Promise<RunResult> {
  return starting(options, async (start) => {
    const { store, spec, records } = await prepare(start);
    return oneAtATime(store, spec, options, async () => {
      const run = await freeRunFor(store, spec, options);
      if (records) await run.write('files', records.files);
      return complete(run, { command }, start, options);
    });
  });
}

/** Makes a second identical local command on this machine wait for the first. On a fleet it attaches instead. */
async function oneAtATime<T>(
  store: Store,
  spec: Spec,
  options: JobOptions,
  work: () => Promise<T>,
): Promise<T> {
  if (configuredTemporal()) return work();
  const onWait = (): void =>
    logOf(options).info('The same sweep is running here, or was just killed. Waiting for it.');
  return withLock(
    hashValue([await placeOf(store), identityOf(spec)]),
    { onWait, signal: options.signal },
    work,
  );
}

/** The run that a spec continues or begins, once no command on any machine runs it itself. */
async function freeRunFor(store: Store, spec: Spec, options: JobOptions): Promise<Run> {
  for (;;) {
    const run = await catalogOf(store).runFor(spec);
    if (!(await waitForHolder(run, waitingOf(options)))) return run;
  }
}

function waitingOf(options: JobOptions): Waiting {
  const onWait = (holder: string): void =>
    logOf(options).info(
      `Another command (${holder}) has this run. Waiting until it ends, or has been silent for two minutes.`,
    );
  return { onWait, signal: options.signal };
}

async function complete(run: Run, launch: Launch, start: Start, options: JobOptions): Promise<RunResult> {
  logOf(options).info(`Run ${run.id}, stored in ${run.store.location}.`);
  const fleet = configuredTemporal();
  if (!fleet) {
    return RunLease.during(run, 'starting', waitingOf(options), async (lease) => {
      await scoreHere(run, launch, start, lease, options);
      return delivered(run, lease);
    });
  }
  await onFleet(fleet, run, launch, start, (cluster, handle) => followRun(cluster, run, handle, options));
  if (!run.kind.deliver) return delivered(run);
  return RunLease.during(run, WRITING, waitingOf(options), (lease) => delivered(run, lease));
}

async function delivered(run: Run, lease?: RunLease): Promise<RunResult> {
  const summary = await run.summary();
  if (lease && run.kind.deliver) Object.assign(lease.live, { step: WRITING, rate: undefined });
  const more = summary.state === 'completed' ? await run.kind.deliver?.(run, lease?.signal) : undefined;
  return { ...summary, report: run.reportLocation, ...more };
}

async function detach(
  fleet: TemporalTarget,
  run: Run,
  launch: Launch,
  start: Start,
  options: JobOptions,
): Promise<string> {
  const log = logOf(options);
  await onFleet(fleet, run, launch, start, async (cluster) => {
    for (const warning of await idlePoolWarnings(cluster, run)) log.warn(warning);
  });
  log.info(`Started. ${run.command('status')} shows its progress.`);
  return run.id;
}
