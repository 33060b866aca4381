import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { hashValue } from '../hash.js';
import type { Log } from '../log.js';
import { cachePath } from '../paths.js';
import { withLock } from './lock.js';

const FINISHED = '.finished';

export async function findInstalled(name: string): Promise<string | undefined> {
  const attempts = await readdir(cachePath(name)).catch(() => []);
  return attempts
    .map((attempt) => cachePath(name, attempt))
    .find((folder) => existsSync(path.join(folder, FINISHED)));
}

/**
 * Gives the cache folder that `install` filled, running it if need be. Each attempt has a folder of its own
 * that counts only once it is marked finished, so a killed or simultaneous attempt can't spoil another.
 */
export async function installOnce(
  name: string,
  log: Log,
  install: (folder: string) => Promise<void>,
): Promise<string> {
  const onWait = (): void => log.info(`Waiting for another process to install ${name}.`);
  const attempt = async (): Promise<string> => {
    await rm(cachePath(name), { recursive: true, force: true });
    await mkdir(cachePath(name), { recursive: true });
    const folder = await mkdtemp(cachePath(name, 'build-'));
    await install(folder);
    await writeFile(path.join(folder, FINISHED), '');
    return folder;
  };
  return (
    (await findInstalled(name)) ??
    withLock(name, { onWait }, async () => (await findInstalled(name)) ?? attempt())
  );
}

/** Keeps the JSON result of slow work in the cache folder. `key` must hold all that the result depends on. */
export async function cached<T>(kind: string, key: unknown, work: () => Promise<T>): Promise<T> {
  const known = await findCached<T>(kind, key);
  if (known !== undefined) return known;
  const result = await work();
  await keepCached(kind, key, result);
  return result;
}

export async function findCached<T>(kind: string, key: unknown): Promise<T | undefined> {
  const known = await readFile(cachePath(kind, `${hashValue(key)}.json`), 'utf8').catch(() => undefined);
  return known ? (JSON.parse(known) as T) : undefined;
}

/** With a full or read-only cache, the work is only done again next time. */
export async function keepCached(kind: string, key: unknown, result: unknown): Promise<void> {
  await mkdir(cachePath(kind), { recursive: true })
    .then(() => writeFileAtomic(cachePath(kind, `${hashValue(key)}.json`), JSON.stringify(result)))
    .catch(() => undefined);
}
