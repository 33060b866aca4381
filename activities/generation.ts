import type { Engine } from '../lib/engine/engine.js';
import { Generations } from '../lib/expansion/generations.js';
import { askLocalModel } from '../lib/expansion/local-model.js';
import type { LocalModel, PinnedModel } from '../lib/expansion/plan.js';
import type { Request } from '../lib/expansion/requests.js';
import type { StoreRef } from '../lib/store/store.js';
import type { Batch } from './expansion.js';
import type { Stores } from './stores.js';

export interface GenerationActivities {
  pinGenerator(model: LocalModel): Promise<PinnedModel>;
  generateLocally(store: StoreRef, model: PinnedModel, batch: Batch): Promise<void>;
}

export function createGenerationActivities(stores: Stores, engine: Engine): GenerationActivities {
  return {
    pinGenerator: async (model) => ({ ...model, revision: await engine.revisionOf(model) }),

    async generateLocally(ref, model, batch) {
      const store = await stores.open(ref);
      const generations = new Generations(store, model);
      const requests = await generations.missing(await store.getBlob<Request[]>(batch.requests));
      if (requests.length === 0) return;
      const outputs = await askLocalModel(engine, model, requests);
      await Promise.all(requests.map((request, place) => generations.write(request, outputs[place])));
    },
  };
}
