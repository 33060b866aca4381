import { expect, test, vi } from 'vitest';
import { checkCache } from '../../client/doctor/cache.js';
import { environmentName } from '../../lib/backends/engine/python.js';
import { workspace } from '../support/workspace.js';

test("doctor sizes the cache's folders, and names only other releases' environments", async () => {
  const files = { [`${environmentName()}/a/.b`]: 'x'.repeat(3000), 'python-0123456789ab/a': 'x'.repeat(500) };
  const cache = workspace(files);
  vi.stubEnv('SPELLSWEEP_CACHE', cache);
  expect((await checkCache()).detail).toBe(
    `${cache} holds 3.5 kB: ${environmentName()} (3.0 kB), python-0123456789ab (500 bytes). ` +
      'Only other releases use python-0123456789ab, which you can delete.',
  );
});
