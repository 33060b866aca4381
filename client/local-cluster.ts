import type { Worker } from '@temporalio/worker';
import { startDevServer } from '../infra/dev-server.js';
import { Engine } from '../lib/engine/engine.js';
import { ExplainedError } from '../lib/errors.js';
import type { Log } from '../lib/log.js';

/** All models share the machine's one engine, whatever pools the config names. */
export const LOCAL_POOL = 'default';

export interface LocalCluster {
  address: string;
  /** Rejects if the server or a worker ends before `stop`. */
  broken: Promise<never>;
  stop(): Promise<void>;
}

/** Starts a private Temporal server in memory, with a control worker and a pool worker in this process. */
export async function startLocalCluster(log: Log, allowRemoteCode?: boolean): Promise<LocalCluster> {
  let stopping = false;
  const quiet: Log = {
    info: (text) => stopping || log.info(text),
    warn: (text) => stopping || log.warn(text),
  };
  const engine = new Engine({ log: quiet, allowRemoteCode });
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
    const [server, , { connectWorkers }, { createControlWorker }, { createPoolWorker }] = await Promise.all([
      starting,
      engine.start(),
      import('../workers/runtime.js'),
      import('../workers/control-worker.js'),
      import('../workers/pool-worker.js'),
    ]);
    const connection = await connectWorkers({ address: server.address });
    undo.push(() => connection.close());
    const setup = { connection, namespace: 'default', log: quiet, graceSeconds: 0 };
    const workers: Worker[] = await Promise.all([
      createControlWorker(setup),
      createPoolWorker(setup, LOCAL_POOL, engine),
    ]);
    const running = workers.map((worker) => worker.run());
    undo.push(() => {
      for (const worker of workers) if (worker.getState() === 'RUNNING') worker.shutdown();
      return Promise.allSettled(running);
    });
    const broken = Promise.race([server.ended, ...running]).then((): never => {
      throw new ExplainedError(
        'The local Temporal server ended. Repeat the command: finished shards are kept.',
      );
    });
    broken.catch(() => undefined);
    return { address: server.address, broken, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
