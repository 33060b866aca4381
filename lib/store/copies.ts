// A copy of a store has its original's id and records. Only its place tells the two apart.
import { realpath, stat } from 'node:fs/promises';
import { hashValue } from '../hash.js';
import { isOnS3, Store } from './store.js';

/** The same for every path to one store, and another for each of its copies. */
export async function placeOf({ ref: { id, location } }: Store): Promise<string> {
  return hashValue([id, isOnS3(location) ? location : await realpath(location)]).slice(0, 8);
}

/** Whether a store is a copy of the one at `original`. Undefined where it may be that one, moved or mounted otherwise. */
export async function isCopyOf(store: Store, original: string): Promise<boolean | undefined> {
  if (store.location === original) return false;
  if (isOnS3(store.location) || isOnS3(original)) return true;
  const other = await Store.find(original).catch(() => undefined);
  if (other?.ref.id !== store.ref.id) return undefined;
  const [own, theirs] = await Promise.all(
    [store, other].map(({ location }) => stat(location, { bigint: true })),
  );
  if (own.ino !== theirs.ino) return true;
  return own.dev === theirs.dev ? false : undefined;
}
