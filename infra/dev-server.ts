import { randomInt } from 'node:crypto';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { Connection } from '@temporalio/client';
import getPort, { portNumbers } from 'get-port';
import { ExplainedError } from '../lib/errors.js';
import type { Log } from '../lib/log.js';
import { startProgram, type Program } from '../lib/processes/programs.js';
import { temporalProgram } from './programs.js';

const HOST = '127.0.0.1';
const START_SECONDS = 60;
/** Below the ports that Linux and macOS hand out. */
const PORTS = { first: 21_000, last: 32_767 };
const SETTINGS = [
  'frontend.enableServerVersionCheck=false',
  // With one partition a lone worker never polls where the work is not.
  'matching.numTaskqueueReadPartitions=1',
  'matching.numTaskqueueWritePartitions=1',
];

export interface DevServerOptions {
  /** Default: a free one. */
  port?: number;
  /** Default: no web UI. */
  uiPort?: number;
  /** Default: in memory. */
  database?: string;
}

export interface DevServer extends Program {
  address: string;
}

/** Starts Temporal on loopback. It ends with this process. */
export async function startDevServer(log: Log, options: DevServerOptions = {}): Promise<DevServer> {
  const { uiPort, database } = options;
  const program = await temporalProgram(log);
  const port = options.port ?? (await freePort());
  const args = [
    ...['server', 'start-dev', '--ip', HOST, '--port', String(port), '--log-level', 'error'],
    ...SETTINGS.flatMap((setting) => ['--dynamic-config-value', setting]),
    ...(uiPort ? ['--ui-port', String(uiPort)] : ['--headless']),
    ...(database ? ['--db-filename', database, '--sqlite-pragma', 'journal_mode=WAL'] : []),
  ];
  const server = startProgram(program, args, { env: { TEMPORAL_VERSION_CHECK_DISABLED: '1' } });
  if (await becomesHealthy(server, port)) return { ...server, address: `${HOST}:${port}` };
  await server.stop();
  throw new ExplainedError(`Temporal didn't start on port ${port}:\n${server.output()}`);
}

/**
 * Before the server binds its port, it asks the system for free ones for its inner services. A port that came from the
 * system could be handed out again then, and the server would crash. The random start keeps two commands apart.
 */
export function freePort(): Promise<number> {
  return getPort({ host: HOST, port: portNumbers(randomInt(PORTS.first, PORTS.last - 100), PORTS.last) });
}

async function becomesHealthy(server: Program, port: number): Promise<boolean> {
  const deadline = Date.now() + START_SECONDS * 1000;
  let ended = false;
  void server.ended.then(() => (ended = true));
  while (!(await listens(port)) || !(await answers(port))) {
    if (ended || Date.now() > deadline) return false;
    await sleep(25);
  }
  return true;
}

/** The port opens a moment before the server is healthy, and a worker that connects in between gives up. */
async function answers(port: number): Promise<boolean> {
  try {
    await (await Connection.connect({ address: `${HOST}:${port}`, connectTimeout: '2s' })).close();
    return true;
  } catch {
    return false;
  }
}

export function listens(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect(port, HOST, () => resolve(Boolean(socket.destroy())));
    socket.on('error', () => resolve(false));
  });
}
