import { Context } from '@temporalio/activity';
import { ModelError, type Backend, type Pin } from '../lib/backends/backend.js';
import { recordedStep } from '../lib/backends/checkpoint-files.js';
import type { ModelConfig } from '../lib/config/types.js';
import { cellsIn, rectanglePrefix, type Rectangle } from '../lib/store/shard-key.js';
import type { StoreRef } from '../lib/store/store.js';
import { findFolders, type Match } from '../runs/start/globs.js';
import { computeShard, type ShardContext } from '../runs/work/shards.js';
import type { Stores } from './stores.js';

export type { Match, ModelConfig };

export interface ShardResult {
  cells: number;
  /** Those of them that an earlier method had stored, and that proved right. */
  reused?: number;
  tokens: number;
  note?: string;
}

export interface PoolActivities {
  findFolders(glob: ModelConfig): Promise<Match[]>;
  pinModel(model: ModelConfig, earlier?: Pin): Promise<Pin>;
  scoreShard(store: StoreRef, context: ShardContext, rectangle: Rectangle): Promise<ShardResult>;
  /** Scores a shard of content-free inputs. Workers' logs and metrics count only `scoreShard`. */
  scoreContentFree: PoolActivities['scoreShard'];
}

export function createPoolActivities(stores: Stores, backend: Backend): PoolActivities {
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
    return { cells, ...(await computeShard(store, backend, context, rectangle, cancellationSignal)) };
  };
  const pinModel: PoolActivities['pinModel'] = async (model, earlier) => {
    const pin = await backend.pin(model, earlier, Context.current().cancellationSignal);
    // The Hub keeps every revision, but a folder holds only its latest.
    if (model.folder && model.revision && model.revision !== pin.revision) {
      const fix = 'Put its earlier files back, or run select again.';
      throw new ModelError(model.id, `its folder has changed since select ranked the prompts. ${fix}`);
    }
    return { ...pin, trainingStep: model.folder ? await recordedStep(model.folder) : undefined };
  };
  return { findFolders, pinModel, scoreShard, scoreContentFree: scoreShard };
}
