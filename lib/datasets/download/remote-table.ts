import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm } from 'node:fs/promises';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { DataSource } from '../../config/data-source.js';
import { ExplainedError, InputError } from '../../errors.js';
import { hashValue } from '../../hash.js';
import { cachePath, unwritableCache } from '../../paths.js';
import type { Table } from '../../tables/core/table.js';
import { readDataFile } from '../../tables/formats.js';
import { collect, joinShards } from '../../tables/read.js';
import { download, DownloadError, publicAddress } from './fetch.js';
import { downloadSplit, pageOf } from './hub.js';

/** Statuses which say that the config asks for something that cannot be had. */
const USER_FAULTS = [400, 401, 403, 404, 410, 413];

const FORMAT_VERSION = 'v1';

/** The files of a `hub` or `url` source, which are downloaded unless they are in the cache. */
export async function remoteFiles(
  source: DataSource,
): Promise<{ name: string; files: { file: string; name: string }[] }> {
  const address = publicAddress(source.url ?? pageOf(source));
  const details = [source.config, source.split, source.revision].filter(Boolean).join(', ');
  const name = source.hub ? `${source.hub}${details && ` (${details})`}` : path.posix.basename(address);

  const files = await fetchFiles(source, address).catch((error: unknown) => {
    throw error instanceof DownloadError ? explain(error, source, name, address) : error;
  });
  return {
    name,
    files: files.map((file, index) => ({
      file,
      name: files.length > 1 ? `${name}, file ${index + 1}` : name,
    })),
  };
}

export async function readRemoteTable(source: DataSource, expected: string[]): Promise<Table> {
  const { name, files } = await remoteFiles(source);
  try {
    const reading = { name, source, expected };
    return await collect(
      files.length === 1 ? readDataFile(files[0].file, reading) : joinShards(files, reading),
    );
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(
      ...error.parts,
      ` The download is in ${path.dirname(files[0].file)}: delete that to fetch it again.`,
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

function explain(error: DownloadError, source: DataSource, name: string, address: string): ExplainedError {
  const { status = 0 } = error;
  const access =
    source.hub && [401, 403].includes(status)
      ? ' Check its name. If it is private or gated, run `hf auth login` or set HF_TOKEN, with a token that may read it.'
      : '';
  const isFile = source.url !== undefined;
  const { text, label } = source;
  const data = JSON.stringify({ file: isFile ? path.posix.basename(address) : 'FILE', text, label }, null, 1);
  const message =
    `Could not download ${name}: ${error.message}.${access} ` +
    `You can fetch ${isFile ? '' : 'a file from '}${address} yourself, and give the task data: ${data.replace(/\s*\n\s*/g, ' ')}`;
  return USER_FAULTS.includes(status) ? new InputError(message) : new ExplainedError(message);
}

/** The files of a download, in order. Their folder appears whole or not at all, so one that exists is used offline. */
async function cachedFiles(
  key: object,
  extension: string,
  fetchAll: () => Promise<Buffer[]>,
): Promise<string[]> {
  const folder = cachePath('datasets', FORMAT_VERSION, hashValue(key));
  if (!existsSync(folder)) await fill(folder, extension, await fetchAll()).catch(unwritableCache);
  const names = (await readdir(folder)).filter((name) => /^\d{5}/.test(name));
  if (names.length > 0) return names.sort().map((name) => path.join(folder, name));
  // A cleaner of old files has been here, and left the folder.
  await rm(folder, { recursive: true, force: true });
  return cachedFiles(key, extension, fetchAll);
}

async function fill(folder: string, extension: string, files: Buffer[]): Promise<void> {
  await mkdir(path.dirname(folder), { recursive: true });
  const partial = await mkdtemp(`${folder}.partial-`);
  try {
    for (const [index, bytes] of files.entries()) {
      await writeFileAtomic(path.join(partial, String(index).padStart(5, '0') + extension), bytes);
    }
    await rename(partial, folder);
  } catch (error) {
    // Another process may have finished the same download first.
    if (!existsSync(folder)) throw error;
  } finally {
    await rm(partial, { recursive: true, force: true });
  }
}
