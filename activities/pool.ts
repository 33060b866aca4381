import { Context } from '@temporalio/activity';
import type { ModelConfig } from '../lib/config/types.js';
import type { Engine } from '../lib/engine/engine.js';
import type { Pin } from '../lib/engine/pin.js';
import { computeShard, type ShardContext } from '../lib/runs/compute-shard.js';
import { cellsIn, rectanglePrefix, type Rectangle } from '../lib/store/shard-key.js';
import type { StoreRef } from '../lib/store/store.js';
import type { Stores } from './stores.js';

export interface ShardResult {
  cells: number;
  tokens: number;
  note?: string;
}

export interface PoolActivities {
  pinModel(model: ModelConfig): Promise<Pin>;
  scoreShard(store: StoreRef, context: ShardContext, rectangle: Rectangle): Promise<ShardResult>;
  /** The same under another name, which keeps these cells out of the workers' logs and metrics. */
  scoreContentFree: PoolActivities['scoreShard'];
}

export function createPoolActivities(stores: Stores, engine: Engine): PoolActivities {
  const scoreShard: PoolActivities['scoreShard'] = async (ref, context, rectangle) => {
    const { info, cancellationSignal } = Context.current();
    const store = await stores.open(ref);
    const cells = cellsIn(rectangle);
    // An earlier attempt may have stored the shard and died before it could say so.
    if (
      info.attempt > 1 &&
      (await store.objects.list(rectanglePrefix(context.prefix, rectangle))).length > 0
    ) {
      return { cells, tokens: 0 };
    }
    return { cells, ...(await computeShard(store, engine, context, rectangle, cancellationSignal)) };
  };
  return { pinModel: (model) => engine.pin(model), scoreShard, scoreContentFree: scoreShard };
}
