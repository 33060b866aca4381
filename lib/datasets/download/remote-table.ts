import { createHash } from 'node:crypto';
import path from 'node:path';
import { ExplainedError, InputError } from '../../errors.js';
import { readDataFile } from '../formats/file.js';
import { checkLimit, USE_A_PART } from '../limits.js';
import type { DataSource } from '../source.js';
import type { Table } from '../table.js';
import { cachedFiles } from './cache.js';
import { download, DownloadError, publicAddress } from './fetch.js';
import { downloadSplit, usualAddress } from './hub.js';

/** Statuses which say that the config asks for something that cannot be had. */
const USER_FAULTS = [400, 401, 403, 404, 410, 413];

/** Reads a `hub` or `url` source, downloading it unless it is in the cache. */
export async function readRemoteTable(source: DataSource, expected: string[]): Promise<Table> {
  const address = publicAddress(source.url ?? usualAddress(source));
  const details = [source.config, source.split, source.revision].filter(Boolean).join(', ');
  const name = source.hub ? `${source.hub}${details && ` (${details})`}` : path.posix.basename(address);

  const files = await fetchFiles(source, address).catch((error: unknown) => {
    throw error instanceof DownloadError ? explain(error, source, name, address) : error;
  });
  try {
    const table = await readDataFile(files[0], { name, source, expected });
    for (const file of files.slice(1)) append(table, await readDataFile(file, { name, source, expected }));
    return table;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(
      `${error.message} The download is in ${path.dirname(files[0])}: delete that to fetch it again.`,
    );
  }
}

function fetchFiles(source: DataSource, address: string): Promise<string[]> {
  const { url, sha256, hub, config, split, revision } = source;
  if (url === undefined)
    return cachedFiles({ hub, config, split, revision }, '.parquet', () => downloadSplit(source));
  return cachedFiles({ url, sha256 }, /\.\w{1,8}$/.exec(address)?.[0] ?? '', async () => {
    const { bytes } = await download(url);
    const actual = createHash('sha256').update(bytes).digest('hex');
    if (sha256 && actual !== sha256.toLowerCase())
      throw new DownloadError(`its SHA-256 is ${actual}, not ${sha256}`);
    return [bytes];
  });
}

function append(table: Table, shard: Table): void {
  if (JSON.stringify(shard.columns) !== JSON.stringify(table.columns)) {
    throw new InputError(
      `The files of ${table.source} differ in their columns. Pass one of them as data.file.`,
    );
  }
  for (const { cells } of shard.rows) table.rows.push({ row: table.rows.length + 1, cells });
  checkLimit('rows', table.rows.length, table.source, USE_A_PART);
}

function explain(error: DownloadError, source: DataSource, name: string, address: string): ExplainedError {
  const { status = 0 } = error;
  const access =
    source.hub && [401, 403].includes(status)
      ? ' Check its name. If it is private or gated, set HF_TOKEN to a token that may read it.'
      : '';
  const isFile = source.url !== undefined || source.split !== undefined;
  const { text, label } = source;
  const data = JSON.stringify({ file: isFile ? path.posix.basename(address) : 'FILE', text, label }, null, 1);
  const message =
    `Could not download ${name}: ${error.message}.${access} ` +
    `You can fetch ${isFile ? '' : 'a file from '}${address} yourself, and give the task data: ${data.replace(/\s*\n\s*/g, ' ')}`;
  return USER_FAULTS.includes(status) ? new InputError(message) : new ExplainedError(message);
}
