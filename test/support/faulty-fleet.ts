import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startDevServer } from '../../infra/dev-server.js';
import { until } from './cli.js';
import { engineOf } from './processes.js';
import { startS3Server } from './s3-server.js';
import { freePort, standing } from './standing.js';
import { log } from './tools.js';
import { workspace } from './workspace.js';

/** Temporal on a database file, S3, a control worker and pool workers, with ways to hurt each. */
export async function startFaultyFleet(size) {
  const server = { port: await freePort(), database: path.join(workspace(), 'temporal.db') };
  const started = await Promise.all([startDevServer(log, server), startS3Server()]);
  const s3 = started[1];
  let temporal = started[0];
  const env = { ...s3.env, TEMPORAL_ADDRESS: temporal.address, HF_TOKEN: 'hf_a_test_token' };
  const everyWorker: any[] = [];
  const start = async (...flags) => {
    const worker = await standing(['worker', ...flags], {
      ...env,
      SPELLSWEEP_STALL_SECONDS: '15',
      SPELLSWEEP_LOAD_SECONDS: '90',
    });
    everyWorker.push(worker);
    return worker;
  };
  const startPoolWorker = () => start('--pool', 'default');
  let control = await start('--control');
  const workers = await Promise.all(Array.from({ length: size }, startPoolWorker));
  const frozen: any[] = [];
  const engine = (at) => until('the worker has an engine', () => engineOf(workers[at].child.pid));

  /** A hang while loading has a longer deadline, which would only make the test slow. */
  const scoringEngine = async (at) => {
    const shards = () => workers[at].lines('shard').length;
    const before = shards();
    await until('the worker scores', () => shards() > before, 20).catch(() => undefined);
    return engine(at);
  };

  /** Each takes the place of the pool worker to hurt. */
  const faults = {
    async 'kill a worker'(at) {
      await workers[at].kill();
      workers[at] = await startPoolWorker();
    },
    'kill an engine': async (at) => process.kill(await engine(at), 'SIGKILL'),
    'freeze an engine': async (at) => process.kill(await scoringEngine(at), 'SIGSTOP'),
    async 'freeze a worker'(at) {
      // Holding its engine first makes sure that the worker freezes in the middle of a shard.
      const held = await scoringEngine(at);
      process.kill(held, 'SIGSTOP');
      await sleep(1000);
      workers[at].child.kill('SIGSTOP');
      process.kill(held, 'SIGCONT');
      frozen.push(workers[at]);
      workers[at] = await startPoolWorker();
    },
    async 'kill the control worker'() {
      await control.kill();
      control = await start('--control');
    },
    async 'kill Temporal'() {
      await temporal.stop();
      temporal = await startDevServer(log, server);
    },
    'kill the S3 server': () => s3.crash(),
  };

  return {
    env,
    faults,
    logs: () => everyWorker.map(({ output }) => output.stderr).join(''),
    /** Lets the frozen workers finish their shards, long after others have. */
    async wake() {
      for (const worker of frozen.splice(0)) {
        worker.child.kill('SIGCONT');
        await sleep(3000);
        await worker.kill();
      }
    },
    async stop() {
      await Promise.all(everyWorker.map((worker) => worker.kill()));
      await Promise.all([temporal.stop(), s3.stop()]);
    },
  };
}
