import { startDevServer } from '../infra/dev-server.js';
import { Engine } from '../lib/engine/engine.js';
import { ExplainedError } from '../lib/errors.js';
import type { Log } from '../lib/log.js';
import { localTemporal } from './connection.js';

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
    const [server, , { startWorkers }] = await Promise.all([
      starting,
      engine.start(),
      import('../workers/worker-group.js'),
    ]);
    const workers = await startWorkers({
      ...localTemporal(server.address),
      control: true,
      scoring: { pools: [LOCAL_POOL], engine },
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
    return { address: server.address, broken, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
