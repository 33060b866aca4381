import type { NativeConnectionOptions, RuntimeOptions } from '@temporalio/worker';
import type { Engine } from '../lib/engine/engine.js';
import { createControlWorker } from './control-worker.js';
import { EngineTurns, takingTurns } from './engine-turns.js';
import { createPoolWorker } from './pool-worker.js';
import { connectWorkers } from './runtime.js';
import type { WorkerSetup } from './setup.js';

export interface GroupOptions extends Omit<WorkerSetup, 'connection'> {
  connectionOptions: NativeConnectionOptions;
  runtime?: RuntimeOptions;
  control: boolean;
  scoring?: { pools: string[]; engine: Engine };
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
    const interceptors = [takingTurns(turns, pool), ...(setup.interceptors ?? [])];
    return createPoolWorker({ ...setup, interceptors }, pool, scoring.engine);
  });
  const workers = await Promise.all([
    ...(control ? [createControlWorker(setup)] : []),
    ...(poolWorkers ?? []),
  ]);
  const running = workers.map((worker) => worker.run());
  return {
    ended: Promise.race(running),
    async stop() {
      for (const worker of workers) if (worker.getState() === 'RUNNING') worker.shutdown();
      await Promise.allSettled(running);
      await connection.close();
    },
  };
}
