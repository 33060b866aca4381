import { LRUCache } from 'lru-cache';
import { InputError } from '../lib/errors.js';
import { Store, type StoreRef } from '../lib/store/store.js';
import type { Run } from '../runs/catalog/run.js';
import { catalogOf } from '../runs/kinds.js';

/** A store that was deleted or unmounted is noticed within this time. */
const CHECK_MS = 60_000;

export interface RunRef {
  store: StoreRef;
  run: string;
}

/** A worker's open stores, kept for their connections and cached blobs. */
export class Stores {
  private readonly opened = new LRUCache<string, { store: Store; checked: number }>({ max: 8 });

  async open(ref: StoreRef): Promise<Store> {
    const key = `${ref.id} ${ref.location}`;
    const known = this.opened.get(key);
    if (known && Date.now() - known.checked < CHECK_MS) return known.store;
    // A new S3 client would ask for its credentials again.
    const store = await Store.openShared(ref, known?.store.objects);
    this.opened.set(key, { store, checked: Date.now() });
    return store;
  }

  async run(ref: RunRef): Promise<Run> {
    const run = await catalogOf(await this.open(ref.store)).find(ref.run);
    if (!run)
      throw new InputError(`The run ${ref.run} is no longer in ${ref.store.location}. Run its config again.`);
    return run;
  }
}
