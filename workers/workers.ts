import {
  Worker,
  type ActivityInterceptorsFactory,
  type NativeConnection,
  type NativeConnectionOptions,
  type RuntimeOptions,
  type WorkerOptions,
} from '@temporalio/worker';
import { createControlActivities } from '../activities/control.js';
import { createExpansionActivities, createGenerationActivities } from '../activities/expansion.js';
import { guarded, noteWait } from '../activities/guard.js';
import { createNightlyActivities } from '../activities/nightly.js';
import { createPoolActivities } from '../activities/pool.js';
import { CONTROL_QUEUE, poolQueue, serversQueue } from '../activities/queues.js';
import { Stores } from '../activities/stores.js';
import type { Engine } from '../lib/backends/engine/engine.js';
import { Servers } from '../lib/backends/server/servers.js';
import type { Log } from '../lib/log.js';
import { packagePath } from '../lib/paths.js';
import { EngineTurns, takingTurns } from './engine-turns.js';
import { connectWorkers } from './runtime.js';
import { workerConverter } from './sealing.js';

export interface GroupOptions extends Omit<WorkerSetup, 'connection'> {
  connectionOptions: NativeConnectionOptions;
  runtime?: RuntimeOptions;
  control: boolean;
  scoring?: { pools: string[]; engine: Engine; allowRemoteCode?: boolean };
}

export interface WorkerGroup {
  /** Settles when the first of the workers has ended. */
  ended: Promise<void>;
  /** Takes no more work, and waits for what is under way to finish or be handed back. */
  stop(): Promise<void>;
}

/** Starts the workers of one process, on one connection. */
export async function startWorkers(options: GroupOptions): Promise<WorkerGroup> {
  const { connectionOptions, runtime, control, scoring, ...shared } = options;
  const connection = await connectWorkers(connectionOptions, runtime);
  const setup = { ...shared, connection };
  const turns = new EngineTurns();
  const poolWorkers = scoring?.pools.map((pool) => {
    const queue = poolQueue(pool);
    const interceptors = [takingTurns(turns, queue), ...(setup.interceptors ?? [])];
    return createPoolWorker({ ...setup, interceptors }, queue, scoring.engine);
  });
  const servers = new Servers({
    log: setup.log,
    allowRemoteCode: scoring?.allowRemoteCode,
    onWait: noteWait,
  });
  const workers = await Promise.all([
    ...(control ? [createControlWorker(setup)] : []),
    ...(poolWorkers ?? []),
    ...(scoring?.pools ?? []).map((pool) => createServersWorker(setup, serversQueue(pool), servers)),
  ]);
  const running = workers.map((worker) => worker.run());
  return {
    ended: Promise.race(running),
    async stop() {
      for (const worker of workers) if (worker.getState() === 'RUNNING') worker.shutdown();
      await Promise.allSettled(running);
      await Promise.all([connection.close(), servers.close()]);
    },
  };
}

/** Runs the workflows, and the activities that need no model. */
function createControlWorker(setup: WorkerSetup): Promise<Worker> {
  const stores = new Stores();
  return Worker.create({
    ...sharedOptions(setup),
    taskQueue: CONTROL_QUEUE,
    workflowBundle: { codePath: packagePath('dist/workflow-bundle.js') },
    activities: guarded(
      {
        ...createControlActivities(stores),
        ...createExpansionActivities(stores),
        ...createNightlyActivities(stores),
      },
      setup.log,
    ),
    // Each analysis holds a task's cells in memory.
    maxConcurrentActivityTaskExecutions: 8,
  });
}

/** Serves one pool with one engine, which does one thing at a time. */
function createPoolWorker(setup: WorkerSetup, taskQueue: string, engine: Engine): Promise<Worker> {
  const stores = new Stores();
  return Worker.create({
    ...sharedOptions(setup),
    taskQueue,
    activities: guarded(
      { ...createPoolActivities(stores, engine), ...createGenerationActivities(stores, engine) },
      setup.log,
    ),
    maxConcurrentActivityTaskExecutions: 1,
  });
}

/** Scores one pool's served models. */
function createServersWorker(setup: WorkerSetup, taskQueue: string, servers: Servers): Promise<Worker> {
  return Worker.create({
    ...sharedOptions(setup),
    taskQueue,
    activities: guarded(createPoolActivities(new Stores(), servers), setup.log),
    // The second shard keeps the server busy while the first is tokenized or stored.
    maxConcurrentActivityTaskExecutions: 2,
  });
}

export interface WorkerSetup {
  connection: NativeConnection;
  namespace: string;
  /** Seals the payloads, on a private server. */
  key?: string;
  log: Log;
  /** How long an activity may go on after shutdown is asked for, before it is handed back. */
  graceSeconds: number;
  interceptors?: ActivityInterceptorsFactory[];
}

function sharedOptions({
  connection,
  namespace,
  key,
  graceSeconds,
  interceptors,
}: WorkerSetup): Partial<WorkerOptions> {
  return {
    connection,
    namespace,
    dataConverter: workerConverter(key),
    interceptors: { activity: interceptors },
    shutdownGraceTime: graceSeconds * 1000,
    // A cancellation reaches an activity only in the answer to a heartbeat, but Temporal Cloud bills for each.
    maxHeartbeatThrottleInterval: '5s',
  };
}
