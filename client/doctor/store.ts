import { constants, existsSync } from 'node:fs';
import { access } from 'node:fs/promises';
import path from 'node:path';
import { ExplainedError } from '../../lib/errors.js';
import { Store } from '../../lib/store/store.js';
import { check, type Check } from './check.js';

export function checkStore(location: string): Promise<Check> {
  return check('Store', async () => {
    const store = await Store.find(location);
    const state = store ? `id ${store.ref.id.slice(0, 8)}` : 'no store yet; the first run makes it';
    if (location.startsWith('s3://')) return `${location}: ${state}. Reading works; writing is not tried.`;
    let folder = location;
    while (!existsSync(folder)) folder = path.dirname(folder);
    await access(folder, constants.W_OK).catch(() => {
      throw new ExplainedError(`Can't write to ${folder}. Change its permissions, or name another store.`);
    });
    return `${location}: ${state}.`;
  });
}
