import { mkdir } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import lockfile from 'proper-lockfile';
import { codeOf } from '../errors.js';
import { cachePath } from '../paths.js';

/** How long the lock of a killed process stands. */
const STALE_MS = 5000;

/**
 * Runs `work` while no other process on this machine holds the lock of that name. A process that is suspended
 * loses its lock, so the lock may only save work: it must not be what keeps data whole.
 */
export async function withLock<T>(
  name: string,
  waiting: { onWait: () => void; signal?: AbortSignal },
  work: () => Promise<T>,
): Promise<T> {
  await mkdir(cachePath('locks'), { recursive: true });
  const options = { realpath: false, stale: STALE_MS, update: 1000, onCompromised: () => undefined };
  for (let attempt = 0; ; attempt++) {
    const release = await lockfile.lock(cachePath('locks', name), options).catch((error: unknown) => {
      if (codeOf(error) !== 'ELOCKED') throw error;
    });
    if (release) return work().finally(() => release().catch(() => undefined));
    if (attempt === 0) waiting.onWait();
    await sleep(250, undefined, { signal: waiting.signal });
  }
}
