import type { Client } from '@temporalio/client';
import pMap from 'p-map';
import { CONTROL_QUEUE, poolQueue, WORKER_HEARTBEAT_SECONDS } from '../../activities/queues.js';
import { distinct } from '../../lib/lists.js';

const ACTIVITY_QUEUE = 2;
const RUNNING = 1;
const LOOKUPS_AT_ONCE = 8;
/** Leaves room for a lost heartbeat, and for clocks that differ. */
const SILENT_SECONDS = 6 * WORKER_HEARTBEAT_SECONDS;

export interface PoolWorkers {
  /** Null for the control workers. */
  pool: string | null;
  /** Each as PID@HOST. */
  workers: string[];
  /** Those that fell silent without saying that they stop. Temporal forgets them after about five minutes. */
  lost: string[];
  /** The command that starts one. */
  start: string;
}

/** The control workers, and the workers of each pool. One that was last heard from before `since` is not missed. */
export function findWorkers(client: Client, pools: string[], since?: string): Promise<PoolWorkers[]> {
  return Promise.all(
    [null, ...new Set(pools)].map(async (pool) => {
      const found = await workersOn(client, pool === null ? CONTROL_QUEUE : poolQueue(pool), since);
      const start = `spellsweep worker ${pool === null ? '--control' : `--pool ${pool}`}`;
      return { pool, ...found, start };
    }),
  );
}

/**
 * The workers on a queue. Temporal lists all that asked for work in the last five minutes, which includes workers
 * that have gone, and leaves out those busy with a long shard. Heartbeats correct both, where the server keeps them.
 */
export async function workersOn(
  client: Client,
  queue: string,
  since?: string,
): Promise<Pick<PoolWorkers, 'workers' | 'lost'>> {
  const {
    workflowService,
    options: { namespace },
  } = client;
  const [{ pollers }, beats] = await Promise.all([
    workflowService.describeTaskQueue({
      namespace,
      taskQueue: { name: queue },
      taskQueueType: ACTIVITY_QUEUE,
    }),
    lastHeartbeats(client, queue).catch(() => []),
  ]);
  const heardAfter = (seconds: number) =>
    beats
      .filter(
        ({ status, heartbeatTime }) => Number(status) === RUNNING && Number(heartbeatTime?.seconds) > seconds,
      )
      .flatMap(({ workerIdentity }) => workerIdentity ?? []);
  const unheard = pollers.filter(({ identity }) => beats.every((beat) => beat.workerIdentity !== identity));
  const living = [
    ...heardAfter(Date.now() / 1000 - SILENT_SECONDS),
    ...unheard.flatMap(({ identity }) => identity ?? []),
  ];
  const heard = heardAfter(since ? Date.parse(since) / 1000 - WORKER_HEARTBEAT_SECONDS : 0);
  return {
    workers: distinct(living).sort(),
    lost: distinct(heard.filter((name) => !living.includes(name))).sort(),
  };
}

/** The list of workers doesn't say when each was last heard from, so each is looked up. */
async function lastHeartbeats({ workflowService, options: { namespace } }: Client, queue: string) {
  const listed = await workflowService.listWorkers({ namespace, query: `TaskQueue = '${queue}'` });
  const described = await pMap(
    listed.workers,
    ({ workerInstanceKey }) =>
      // A worker may leave between the two calls.
      workflowService.describeWorker({ namespace, workerInstanceKey }).catch(() => undefined),
    { concurrency: LOOKUPS_AT_ONCE },
  );
  // Older servers fill only `workersInfo`, which Temporal is going to drop.
  const infos = described.length > 0 ? described.map((one) => one?.workerInfo) : listed.workersInfo;
  return infos.flatMap((info) => info?.workerHeartbeat ?? []);
}

export function lostWorkerWarnings(found: PoolWorkers[]): string[] {
  return found.flatMap(({ pool, lost }) =>
    lost.map((name) => {
      const which = pool === null ? `control worker ${name}` : `worker ${name} of the pool "${pool}"`;
      return `The ${which} is lost: it has been silent for over a minute. Its work goes to others.`;
    }),
  );
}

export function missingWorkerWarnings(found: PoolWorkers[]): string[] {
  return found
    .filter(({ workers }) => workers.length === 0)
    .map(({ pool, start }) => {
      const lack = pool === null ? 'There is no control worker' : `The pool "${pool}" has no worker`;
      return `${lack}. Start one with: ${start}`;
    });
}
