import { addAbortListener, setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Client, WorkflowHandle } from '@temporalio/client';
import { startDevServer } from '../../infra/dev-server.js';
import { Engine, type EngineOptions } from '../../lib/backends/engine/engine.js';
import { ExplainedError, InputError, StoppedError } from '../../lib/errors.js';
import type { Log } from '../../lib/log.js';
import { logOf, type JobOptions } from '../../runs/start/options.js';
import { newKey } from '../../workers/sealing.js';
import { causeOf } from '../../workflows/failures.js';
import { configuredTemporal, localTemporal, withClient, type TemporalTarget } from './connection.js';

/** Asking more often takes a measurable share of a laptop from the model. */
const POLL_MS = 2000;
const CANCEL_SECONDS = 5;

/** All models share the machine's one engine, whatever pools the config names. */
const LOCAL_POOL = 'default';

/** A Temporal server with workers: the configured one, or a private one in this process. */
export interface Cluster {
  client: Client;
  local?: LocalCluster & { pool: string };
}

export async function withCluster<T>(
  options: JobOptions & Pick<EngineOptions, 'onLoading'>,
  work: (cluster: Cluster) => Promise<T>,
): Promise<T> {
  const target = configuredTemporal();
  if (target) return withClient(target, (client) => work({ client }));
  const local = await startLocalCluster({ ...options, log: logOf(options) });
  return withClient(local.target, (client) =>
    work({ client, local: { ...local, pool: LOCAL_POOL } }),
  ).finally(() => local.stop());
}

export interface Following {
  signal?: AbortSignal;
  /** Called again and again. It may fail, as when no control worker is up, without ending the wait. */
  poll: () => Promise<void>;
  /** Called before a local workflow is cancelled, which on a busy machine may not get to record that itself. */
  onStop?: () => Promise<void>;
  /** What to tell the user when the job has stopped, and when it goes on without them. */
  stopped: string;
  detached: string;
}

/** Waits for a workflow's result. On abort a local workflow is cancelled, and a remote one left running. */
export async function follow<T>(
  { client, local }: Cluster,
  handle: WorkflowHandle<() => Promise<T>>,
  { signal, poll, onStop, stopped, detached }: Following,
): Promise<T> {
  const finished = new AbortController();
  // Each long poll for the result leaves a listener, and Node would warn of the eleventh.
  setMaxListeners(0, finished.signal);
  const waiting = AbortSignal.any([finished.signal, ...(signal ? [signal] : [])]);
  const result = client.withAbortSignal(finished.signal, () => resultOf(handle, stopped, finished.signal));
  const watch = async (): Promise<never> => {
    while (!waiting.aborted) {
      await abortable(client, waiting, poll).catch(() => undefined);
      await sleep(POLL_MS, undefined, { signal: waiting }).catch(() => undefined);
    }
    if (local && !finished.signal.aborted) {
      await onStop?.();
      await handle.cancel();
      await sleep(CANCEL_SECONDS * 1000, undefined, { signal: finished.signal });
    }
    throw new StoppedError(local ? stopped : detached);
  };
  return Promise.race([result, watch(), ...(local ? [local.broken] : [])]).finally(() => finished.abort());
}

/** The SDK leaves a listener on the signal for each call, so they go on a signal that ends with `work`. */
async function abortable(client: Client, signal: AbortSignal, work: () => Promise<void>): Promise<void> {
  const own = new AbortController();
  setMaxListeners(0, own.signal);
  const listening = addAbortListener(signal, () => own.abort());
  await client.withAbortSignal(own.signal, work).finally(() => listening[Symbol.dispose]());
}

async function resultOf<T>(
  handle: WorkflowHandle<() => Promise<T>>,
  stopped: string,
  signal: AbortSignal,
): Promise<T> {
  for (;;) {
    try {
      return await handle.result();
    } catch (error) {
      if (!(error instanceof Error)) throw error;
      if (error.name === 'WorkflowFailedError') {
        if ((error.cause as Error | undefined)?.name === 'CancelledFailure') throw new StoppedError(stopped);
        const { message, input } = causeOf(error.cause);
        throw new (input ? InputError : ExplainedError)(message);
      }
      // The workflow outlives a server that is restarting.
      if (error.name !== 'ServiceError') throw error;
      await sleep(POLL_MS, undefined, { signal });
    }
  }
}

export interface LocalCluster {
  target: TemporalTarget;
  /** Rejects if the server or a worker ends before `stop`. */
  broken: Promise<never>;
  stop(): Promise<void>;
}

/** Starts a private Temporal server in memory, with both kinds of worker in this process, which alone has its key. */
async function startLocalCluster({ log, allowRemoteCode, onLoading }: EngineOptions): Promise<LocalCluster> {
  let stopping = false;
  const quiet: Log = {
    info: (text) => stopping || log.info(text),
    warn: (text) => stopping || log.warn(text),
  };
  const engine = new Engine({ log: quiet, allowRemoteCode, onLoading });
  const undo: (() => Promise<unknown>)[] = [];
  const stop = async (): Promise<void> => {
    stopping = true;
    await engine.close();
    for (const step of undo.reverse()) await step();
  };
  try {
    const starting = startDevServer(log);
    undo.push(() =>
      starting.then(
        (server) => server.stop(),
        () => undefined,
      ),
    );
    const [server, , { startWorkers }] = await Promise.all([
      starting,
      engine.start(),
      import('../../workers/workers.js'),
    ]);
    const target = localTemporal(server.address, newKey());
    const workers = await startWorkers({
      ...target,
      control: true,
      scoring: { pools: [LOCAL_POOL], engine, allowRemoteCode },
      log: quiet,
      graceSeconds: 0,
    });
    undo.push(() => workers.stop());
    const broken = Promise.race([server.ended, workers.ended]).then((): never => {
      throw new ExplainedError(
        'The local Temporal server ended. Repeat the command: finished shards are kept.',
      );
    });
    broken.catch(() => undefined);
    return { target, broken, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
