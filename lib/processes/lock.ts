import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import lockfile from 'proper-lockfile';
import { codeOf } from '../errors.js';
import { cachePath, unwritableCache } from '../paths.js';
import { hasEnded } from '../pids.js';

/** How long a lock stands without being renewed. On a busy machine a living holder can be late by many seconds. */
const STALE_MS = { living: 60_000, ended: 3000 };

/**
 * Runs `work` while no other process on this machine holds the lock of that name. A process that is suspended
 * loses its lock, so the lock may only save work: it must not be what keeps data whole.
 */
export async function withLock<T>(
  name: string,
  waiting: { onWait: () => void; signal?: AbortSignal },
  work: () => Promise<T>,
): Promise<T> {
  await mkdir(cachePath('locks'), { recursive: true }).catch(unwritableCache);
  const file = cachePath('locks', name);
  for (let attempt = 0; ; attempt++) {
    const holder = Number(await readFile(file, 'utf8').catch(() => 0));
    const stale = holder && hasEnded(holder) ? STALE_MS.ended : STALE_MS.living;
    const options = { realpath: false, stale, update: 1000, onCompromised: () => undefined };
    const release = await lockfile.lock(file, options).catch((error: unknown) => {
      if (codeOf(error) !== 'ELOCKED') unwritableCache(error);
    });
    if (release) {
      return writeFile(file, String(process.pid))
        .then(work, unwritableCache)
        .finally(() => release().catch(() => undefined));
    }
    if (attempt === 0) waiting.onWait();
    await sleep(250, undefined, { signal: waiting.signal });
  }
}
