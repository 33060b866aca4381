import { Context } from '@temporalio/activity';
import type { Engine } from '../lib/backends/engine/engine.js';
import type { StoreRef } from '../lib/store/store.js';
import { askEndpoint } from '../runs/expand/endpoint.js';
import { askLocalModel, Generations } from '../runs/expand/generations.js';
import { batchesOf, grow } from '../runs/expand/grow.js';
import type {
  EndpointModel,
  ExpansionPlan,
  Generator,
  Generators,
  LocalModel,
  PinnedModel,
} from '../runs/expand/plan.js';
import type { Request } from '../runs/expand/requests.js';
import type { Stores } from './stores.js';

export type { Generator, Generators, LocalModel };

/** A batch's requests are a blob in the store. */
export interface Batch {
  requests: string;
  size: number;
}

/** What the first unfinished round lacks. */
export interface MissingGenerations {
  generator: Generator;
  batches: Batch[];
  /** The generations of the rounds so far, with this one's. */
  total: number;
}

export interface ExpansionActivities {
  /** Null when the store has all that the plan, a blob, needs. */
  missingGenerations(
    store: StoreRef,
    plan: string,
    generators: Generators,
  ): Promise<MissingGenerations | null>;
  generateAtEndpoint(store: StoreRef, model: EndpointModel, batch: Batch): Promise<void>;
}

export function createExpansionActivities(stores: Stores): ExpansionActivities {
  return {
    async missingGenerations(ref, plan, generators) {
      const store = await stores.open(ref);
      const { next, generations } = await grow(store, await store.getBlob<ExpansionPlan>(plan), generators);
      if (!next) return null;
      const batches = [];
      for (const requests of batchesOf(next))
        batches.push({ requests: await store.putBlob(requests), size: requests.length });
      return { generator: next.generator, batches, total: generations };
    },

    async generateAtEndpoint(ref, model, batch) {
      const { cancellationSignal } = Context.current();
      const store = await stores.open(ref);
      const generations = new Generations(store, model);
      // Each answer is stored as it comes: it may have been paid for.
      for (const request of await generations.missing(await store.getBlob<Request[]>(batch.requests)))
        await generations.write(request, await askEndpoint(model, request, cancellationSignal));
    },
  };
}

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
      await Promise.all(requests.map((request, index) => generations.write(request, outputs[index])));
    },
  };
}
