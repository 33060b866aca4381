import { lstat, readdir } from 'node:fs/promises';
import pMap from 'p-map';
import { glob } from 'tinyglobby';
import { environmentName } from '../../lib/backends/engine/python.js';
import { sumOf } from '../../lib/lists.js';
import { cachePath } from '../../lib/paths.js';
import { byteCount, listed } from '../../lib/wording.js';
import { check, type Check } from './machine.js';

const ENVIRONMENT = /^python-[\da-f]{12}$/;

/** What the cache folder holds, and which of its Python environments are other releases'. */
export function checkCache(): Promise<Check> {
  return check('Cache', async () => {
    const names = await readdir(cachePath()).catch(() => []);
    const sized = await Promise.all(
      names.map(async (name) => ({ name, bytes: await bytesIn(cachePath(name)) })),
    );
    const parts = sized.filter(({ bytes }) => bytes > 0).sort((a, b) => b.bytes - a.bytes);
    if (parts.length === 0) return `${cachePath()} is empty.`;
    const holds = parts.map(({ name, bytes }) => `${name} (${byteCount(bytes)})`).join(', ');
    const old = names.filter((name) => ENVIRONMENT.test(name) && name !== environmentName());
    const advice = old.length > 0 ? ` Only other releases use ${listed(old)}, which you can delete.` : '';
    return `${cachePath()} holds ${byteCount(sumOf(parts, ({ bytes }) => bytes))}: ${holds}.${advice}`;
  });
}

async function bytesIn(cwd: string): Promise<number> {
  const files = await glob('**', { cwd, dot: true, absolute: true, followSymbolicLinks: false });
  // A file may go while an installer works.
  const sizes = await pMap(files, (file) => lstat(file).catch(() => ({ size: 0 })), { concurrency: 32 });
  return sumOf(sizes, ({ size }) => size);
}
