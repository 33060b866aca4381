import { isIP } from 'node:net';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { LOOPBACK, type ListenAddress } from '../../client/ports.js';
import { distinct } from '../../lib/lists.js';
import { commaList, remoteCodeOption } from './options.js';

export const DASHBOARD_PORT = 8234;
export const DEFAULT_POOLS = ['default'];

export interface WorkerFlags {
  pool?: string[];
  gpus?: string[];
  grace: number;
  allowRemoteCode?: boolean;
  metrics?: ListenAddress;
}

export function portNumber(written: string): number {
  if (!/^[1-9]\d*$/.test(written) || Number(written) > 65_535)
    throw new InvalidArgumentError('Give a port from 1 to 65535.');
  return Number(written);
}

export function seconds(written: string): number {
  if (!/^\d{1,6}(\.\d+)?$/.test(written)) throw new InvalidArgumentError('Give a number of seconds.');
  return Number(written);
}

function listenAddress(written: string): ListenAddress {
  const colon = written.lastIndexOf(':');
  const host = written
    .slice(0, Math.max(colon, 0))
    .replace(/^\[(.*)\]$/, '$1')
    .replace(/^(localhost)?$/, LOOPBACK);
  if (!isIP(host))
    throw new InvalidArgumentError('Give a port, or an IP address and port such as 0.0.0.0:9464.');
  return { host, port: portNumber(written.slice(colon + 1)) };
}

/** A list of distinct items, each of the given shape. */
function listOf(shape: RegExp, fix: string): (written: string, earlier?: string[]) => string[] {
  return (written, earlier) => {
    const items = commaList(written, earlier);
    if (items.length === 0 || !items.every((item) => shape.test(item))) throw new InvalidArgumentError(fix);
    return distinct(items);
  };
}

export function poolOption(description: string): Option {
  return new Option('--pool <names...>', description).argParser(
    listOf(/^[a-z\d][\w.-]*$/i, "A pool's name has ASCII letters, digits, dots, dashes and underscores."),
  );
}

/** Adds the flags that `worker` and `serve` share. */
export function withWorkerOptions(command: Command): Command {
  return command
    .addOption(poolOption("score these pools' models, one pool at a time"))
    .option(
      '--gpus <ids>',
      'use only these GPUs, such as 0,1',
      listOf(/^(\d+|(GPU|MIG)-[\w/-]+)$/, 'Give GPU numbers or UUIDs, such as 0,1.'),
    )
    .option(
      '--grace <seconds>',
      'on SIGTERM, how long a shard may go on before it is handed back',
      seconds,
      20,
    )
    .option('--metrics <[host:]port>', 'serve Prometheus metrics (default host: 127.0.0.1)', listenAddress)
    .addOption(remoteCodeOption);
}
