import type { Pin } from '../../lib/backends/backend.js';
import { localDevice } from '../../lib/backends/devices.js';
import { guessParameters } from '../../lib/backends/model-size.js';
import { modelName, type ModelConfig } from '../../lib/config/types.js';
import type { Example } from '../../lib/datasets/sample.js';
import { hashValue } from '../../lib/hash.js';
import { distinct, isPresent, sumOf } from '../../lib/lists.js';
import type { CellPrompt } from '../../lib/prompts/cell-prompt.js';
import type { Frame } from '../../lib/prompts/frame.js';
import { cellsIdOf, scorerPrefix } from '../../lib/store/keys.js';
import { assumedSpeed, estimateTokens } from '../../lib/store/plan-shards.js';
import { parseShardKey, type ShardKey, type Slice } from '../../lib/store/shard-key.js';
import { readMetadata } from '../../lib/store/shards.js';
import { unlessDamaged, type Store } from '../../lib/store/store.js';
import { scorerOf } from '../spec/cells.js';

/** Enough to even out a slow shard, and few enough to follow a change of hardware. */
const TIMED_SHARDS = 16;

/** How fast one worker scores with a model, and how that is known. Its tokens are estimated ones, as in a plan. */
export type Pace = { model: string } & (
  | { basis: 'measured'; tokensPerSecond: number; device: string; shards: number }
  | { basis: 'assumed'; tokensPerSecond: number; device: string; parameters: number; flops: number }
  | { basis: 'unknown'; tokensPerSecond: null }
);

/** Measured from the model's newest shards, or else assumed from its size and the kind of device. */
export async function paceOf(model: ModelConfig, store?: Store, pin?: Pin): Promise<Pace> {
  const name = modelName(model);
  const measured = store && pin && (await measuredPace(store, pin));
  if (measured) return { model: name, ...measured };
  const parameters = pin?.parameters ?? (await guessParameters(model));
  // A server's hardware is not known.
  if (!parameters || model.endpoint) return { model: name, basis: 'unknown', tokensPerSecond: null };
  const device = pin?.device ?? (await localDevice());
  return { model: name, basis: 'assumed', device, parameters, ...assumedSpeed({ device, parameters }) };
}

async function measuredPace(store: Store, pin: Pin) {
  const scorers = distinct([pin, { ...pin, scoringVersion: 1 }].map((own) => hashValue(scorerOf(own))));
  const keys = (await Promise.all(scorers.map((scorer) => store.objects.list(scorerPrefix(scorer))))).flat();
  const newest = keys
    .flatMap((key) => parseShardKey(key) ?? [])
    .sort((a, b) => b.time - a.time)
    .slice(0, TIMED_SHARDS);
  const timings = await Promise.all(newest.map((shard) => timingOf(store, shard, pin).catch(unlessDamaged)));
  const shards = timings.filter(isPresent).filter(({ device }, _, [latest]) => device === latest.device);
  if (shards.length === 0) return undefined;
  const tokensPerSecond = sumOf(shards, ({ tokens }) => tokens) / sumOf(shards, ({ seconds }) => seconds);
  return {
    basis: 'measured' as const,
    tokensPerSecond,
    device: shards[0].device,
    shards: shards.length,
  };
}

/**
 * A shard's tokens are estimated as a plan's are, although it records the true count. The estimate's error for this
 * model's tokenizer then cancels out of a plan's time, and so does the cost of a model that can't share prefixes.
 */
async function timingOf(store: Store, shard: ShardKey, pin: Pin) {
  const metadata = await readMetadata(store, shard);
  const seconds = Number(metadata?.get('engine_seconds'));
  if (!(seconds > 0) || metadata?.has('reused')) return undefined;
  const read = async <T>({ list, from, to }: Slice) => (await store.getBlob<T[]>(list)).slice(from, to);
  const frame = await store.getBlob<Frame>(cellsIdOf(shard.key).frame);
  const cells = {
    examples: await read<Example>(shard.examples),
    prompts: await read<CellPrompt>(shard.prompts),
  };
  return {
    seconds,
    tokens: estimateTokens(frame, [cells], pin),
    device: metadata?.get('device') ?? 'its worker',
  };
}
