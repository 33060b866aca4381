import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import envPaths from 'env-paths';
import { startDevServer } from '../infra/dev-server.js';
import { ExplainedError, InputError, messageOf } from '../lib/errors.js';
import { hashValue } from '../lib/hash.js';
import { withLock } from '../lib/processes/lock.js';
import { LOOPBACK, requireFree } from './ports.js';
import { localTemporal, withClient } from './temporal/connection.js';
import { announceKey, keyIn } from './temporal/server-key.js';
import { work, type WorkOptions } from './work.js';

export interface ServeOptions extends Omit<WorkOptions, 'control' | 'exitWhenIdle' | 'onReady'> {
  port: number;
  uiPort: number;
  /** Holds Temporal's database. Default: in the user's data folder, since schedules can't be built again. */
  dir?: string;
  onReady: (address: string) => void;
}

/** Runs a lasting Temporal server on loopback, with its web UI and both kinds of worker, until `signal`. */
export async function serve(options: ServeOptions): Promise<void> {
  const { port, uiPort, log, signal } = options;
  if (port === uiPort) throw new InputError(`--port and --ui-port are both ${port}. Change one.`);
  await requireFree({ host: LOOPBACK, port }, '--port');
  await requireFree({ host: LOOPBACK, port: uiPort }, '--ui-port');
  const folder = path.resolve(options.dir ?? envPaths('spellsweep', { suffix: '' }).data);
  await mkdir(folder, { recursive: true, mode: 0o700 }).catch((error: unknown) => {
    throw new InputError(`Can't use ${folder}: ${messageOf(error)}. Name another folder with --dir.`);
  });
  const database = path.join(folder, 'temporal.db');
  const onWait = (): void =>
    log.warn(
      `Another server uses ${folder}, or was just killed. Waiting for it; --dir names another folder.`,
    );
  await withLock(hashValue(database), { onWait, signal }, () => serveFrom(database, options));
}

async function serveFrom(database: string, options: ServeOptions): Promise<void> {
  const { port, uiPort, log } = options;
  const own = await keyIn(path.dirname(database));
  const server = await startDevServer(log, { port, uiPort, database });
  const target = localTemporal(server.address, own.key);
  log.info('serving', { address: server.address, ui: `http://${LOOPBACK}:${uiPort}`, database });
  const broken = server.ended.then((): never => {
    throw new ExplainedError(`Temporal ended. Start \`serve\` again: its runs go on.\n${server.output()}`);
  });
  const onReady = (): void => options.onReady(server.address);
  const working = withClient(target, ({ workflowService }) => announceKey(workflowService, port, own)).then(
    () => work(target, { ...options, control: true, onReady }),
  );
  await Promise.race([working, broken]).finally(() => server.stop());
}
