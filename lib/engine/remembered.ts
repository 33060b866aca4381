import { mkdir, readFile } from 'node:fs/promises';
import writeFileAtomic from 'write-file-atomic';
import { hashValue } from '../hash.js';
import { cachePath } from '../paths.js';

/** Keeps the JSON result of slow work in the cache folder. `key` must hold all that the result depends on. */
export async function remembered<T>(kind: string, key: unknown, work: () => Promise<T>): Promise<T> {
  const file = cachePath(kind, `${hashValue(key)}.json`);
  const known = await readFile(file, 'utf8').catch(() => undefined);
  if (known) return JSON.parse(known) as T;
  const result = await work();
  await mkdir(cachePath(kind), { recursive: true });
  await writeFileAtomic(file, JSON.stringify(result));
  return result;
}
