import { exampleKey, type Example } from '../datasets/sample.js';
import { promptKey, type CellPrompt } from '../prompts/cell-prompt.js';
import { parseShardKey, type ShardKey, type Slice } from './shard-key.js';
import { DamagedError, type Store } from './store.js';

/** The cells of one scorer and frame that somebody wants: distinct examples × distinct prompts. */
export interface WantedCells {
  prefix: string;
  /** Another folder, which may hold some of them already. */
  sharedPrefix?: string;
  examples: Example[];
  prompts: CellPrompt[];
}

/** A shard, with the index among the wanted ones of each of its examples and prompts, or −1. */
export interface IndexedShard extends ShardKey {
  exampleIndexes: number[];
  promptIndexes: number[];
}

export interface CellIndex {
  /** The shards that supply at least one wanted cell. */
  shards: IndexedShard[];
  /** For each wanted cell, its shard's index in `shards`, or −1 where it is missing. */
  sources: Int32Array;
  missing: number;
}

/**
 * Finds which shard holds each wanted cell, from one listing and the lists that it names, without opening a
 * shard. On overlap a `preferred` shard wins, and then the oldest.
 */
export async function indexCells(
  store: Store,
  wanted: WantedCells,
  preferred = new Set<string>(),
): Promise<CellIndex> {
  const folders = [wanted.prefix, wanted.sharedPrefix ?? []].flat();
  const keys = (await Promise.all(folders.map((prefix) => store.objects.list(prefix)))).flat();
  const listed = keys.sort().flatMap((key) => parseShardKey(key) ?? []);
  listed.sort((a, b) => Number(preferred.has(b.key)) - Number(preferred.has(a.key)) || a.time - b.time);
  const findExamples = sliceFinder(store, wanted.examples, exampleKey);
  const findPrompts = sliceFinder(store, wanted.prompts, promptKey);
  const sources = new Int32Array(wanted.examples.length * wanted.prompts.length).fill(-1);
  const index: CellIndex = { shards: [], sources, missing: sources.length };
  for (const shard of listed) {
    if (index.missing === 0) break;
    const exampleIndexes = await findExamples(shard.examples);
    const promptIndexes = await findPrompts(shard.prompts);
    const missingBefore = index.missing;
    for (const example of exampleIndexes) {
      if (example < 0) continue;
      for (const prompt of promptIndexes) {
        const cell = example * wanted.prompts.length + prompt;
        if (prompt < 0 || sources[cell] >= 0) continue;
        sources[cell] = index.shards.length;
        index.missing--;
      }
    }
    if (index.missing < missingBefore) index.shards.push({ ...shard, exampleIndexes, promptIndexes });
  }
  return index;
}

/** Gives a function that finds a slice's items among the wanted ones, reading each list once. */
function sliceFinder<T>(
  store: Store,
  wanted: T[],
  keyOf: (item: T) => string,
): (slice: Slice) => Promise<number[]> {
  const indexes = new Map(wanted.map((item, at) => [keyOf(item), at]));
  const lists = new Map<string, number[]>();
  return async ({ list, from, to }) => {
    if (!lists.has(list)) {
      // Without its list a shard says nothing, so its cells count as missing.
      const items = await store.getBlob<T[]>(list).catch((error: unknown) => {
        if (error instanceof DamagedError) return [];
        throw error;
      });
      lists.set(
        list,
        items.map((item) => indexes.get(keyOf(item)) ?? -1),
      );
    }
    return lists.get(list)?.slice(from, to) ?? [];
  };
}
