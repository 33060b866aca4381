import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startDevServer } from '../../infra/dev-server.js';
import { engineOf } from './processes.js';
import { startS3Proxy } from './s3-proxy.js';
import { startS3Server } from './s3-server.js';
import { freePort, standing } from './standing.js';
import { log } from './tools.js';
import { workspace } from './workspace.js';

const POOL_WORKERS = 2;
/** A shard that an earlier attempt had stored is logged with no tokens. */
const SCORED = /"tokens":[1-9]/;

/** Temporal on a database file, S3 behind a proxy, a control worker and pool workers, with ways to hurt each. */
export async function startFaultyFleet(onChange) {
  const server = { port: await freePort(), database: path.join(workspace(), 'temporal.db') };
  const started = await Promise.all([startDevServer(log, server), startS3Server()]);
  const s3 = started[1];
  let temporal = started[0];
  const proxy = await startS3Proxy(s3.env.AWS_ENDPOINT_URL, onChange);
  const directEnv = { ...s3.env, TEMPORAL_ADDRESS: temporal.address, HF_TOKEN: 'hf_a_test_token' };
  const env = { ...directEnv, AWS_ENDPOINT_URL: proxy.endpoint };
  const everyWorker: any[] = [];
  const start = async (...flags) => {
    const worker = await standing(['worker', ...flags], {
      ...env,
      SPELLSWEEP_STALL_SECONDS: '15',
      SPELLSWEEP_LOAD_SECONDS: '45',
    });
    everyWorker.push(worker);
    return worker;
  };

  /** Each pool worker, with the length of its log at its last fault. */
  const workers = new Map<any, number>();
  const starting: Promise<unknown>[] = [];
  const addWorker = () => starting.push(start('--pool', 'default').then((own) => workers.set(own, 0)));
  const allStarted = () => Promise.all(starting.splice(0));
  for (let count = 0; count < POOL_WORKERS; count++) addWorker();
  let [control] = await Promise.all([start('--control'), allStarted()]);
  const frozen: any[] = [];

  /** Those that have scored since their last fault. An engine that dies at every load is rightly given up. */
  const scoring = () =>
    [...workers]
      .filter(([worker, since]) => SCORED.test(worker.output.stderr.slice(since)))
      .map(([worker]) => ({ worker, engine: engineOf(worker.child.pid) }))
      .filter(({ engine }) => engine);

  let victims: ReturnType<typeof scoring> = [];
  const ofWorker = (hurt) => ({
    isReady: () => (victims = scoring()).length > 0,
    async strike(victim) {
      const { worker, engine } = victims[victim % victims.length];
      await hurt(worker, engine);
      if (workers.has(worker)) workers.set(worker, worker.output.stderr.length);
      else addWorker();
    },
  });

  const faults = {
    'kill a worker': ofWorker((worker) => workers.delete(worker) && worker.kill()),
    'kill an engine': ofWorker((_, engine) => process.kill(engine, 'SIGKILL')),
    'freeze an engine': ofWorker((_, engine) => process.kill(engine, 'SIGSTOP')),
    'freeze a worker': ofWorker(async (worker, engine) => {
      // Holding its engine first makes sure that a busy worker freezes in the middle of a shard.
      process.kill(engine, 'SIGSTOP');
      await sleep(500);
      worker.child.kill('SIGSTOP');
      process.kill(engine, 'SIGCONT');
      workers.delete(worker);
      frozen.push(worker);
    }),
    'kill the control worker': {
      async strike() {
        await control.kill();
        control = await start('--control');
      },
    },
    'kill Temporal': {
      async strike() {
        // A worker that finds no server as it starts says so, and ends.
        await allStarted();
        await temporal.stop();
        temporal = await startDevServer(log, server);
      },
    },
    'kill the S3 server': { strike: () => s3.crash() },
  };

  return {
    env,
    /** Goes past the proxy. */
    directEnv,
    proxy,
    faults,
    logs: () => everyWorker.map(({ output }) => output.stderr).join(''),
    /** Lets the frozen workers finish their shards, long after others have. */
    async wake() {
      if (frozen.length === 0) return;
      for (const worker of frozen) worker.child.kill('SIGCONT');
      await sleep(3000);
      await Promise.all(frozen.splice(0).map((worker) => worker.kill()));
    },
    async stop() {
      await allStarted().finally(() => Promise.all(everyWorker.map((worker) => worker.kill())));
      proxy.stop();
      await Promise.all([temporal.stop(), s3.stop()]);
    },
  };
}
