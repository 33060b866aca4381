import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm } from 'node:fs/promises';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { hashValue } from '../../hash.js';
import { cachePath } from '../../paths.js';

const FORMAT_VERSION = 'v1';

/** The files of a download, in order. Their folder appears whole or not at all, so one that exists is used offline. */
export async function cachedFiles(
  key: object,
  extension: string,
  fetchAll: () => Promise<Buffer[]>,
): Promise<string[]> {
  const folder = cachePath('datasets', FORMAT_VERSION, hashValue(key));
  if (!existsSync(folder)) await fill(folder, extension, await fetchAll());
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
