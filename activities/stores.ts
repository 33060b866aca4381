import { LRUCache } from 'lru-cache';
import { InputError } from '../lib/errors.js';
import { Store, type StoreRef } from '../lib/store/store.js';
import type { Run } from '../runs/catalog/run.js';
import { catalogOf } from '../runs/kinds.js';

export interface RunRef {
  store: StoreRef;
  run: string;
}

/** A worker's open stores, kept for their connections and cached blobs. */
export class Stores {
  // They expire, so that a store that was deleted or unmounted is noticed.
  private readonly opened = new LRUCache<string, Store>({ max: 8, ttl: 60_000 });

  async open(ref: StoreRef): Promise<Store> {
    const key = `${ref.id} ${ref.location}`;
    const known = this.opened.get(key);
    if (known) return known;
    const store = await Store.openShared(ref);
    this.opened.set(key, store);
    return store;
  }

  async run(ref: RunRef): Promise<Run> {
    const run = await catalogOf(await this.open(ref.store)).find(ref.run);
    if (!run)
      throw new InputError(`The run ${ref.run} is no longer in ${ref.store.location}. Run its config again.`);
    return run;
  }
}
