import pMap from 'p-map';
import { exampleKey, type Example } from '../datasets/sample.js';
import { promptKey, type CellPrompt } from '../prompts/cell-prompt.js';
import { withCellsId, type CellsId } from './keys.js';
import { parseShardKey, type ShardKey, type Slice } from './shard-key.js';
import { DamagedError, type Store } from './store.js';

const READS_IN_FLIGHT = 16;

/** The cells of one scorer and frame that somebody wants: distinct examples × distinct prompts. */
export interface WantedCells {
  prefix: string;
  /** Another folder, which may hold some of them already. */
  sharedPrefix?: string;
  former?: FormerCells;
  examples: Example[];
  prompts: CellPrompt[];
}

/** The same cells as an earlier method stored them. */
export interface FormerCells {
  id: CellsId;
  /** Gives a function that says which cells of a shard, by row and column, can stand for wanted ones. */
  sieve(store: Store, wanted: WantedCells): (shard: IndexedShard) => Promise<Sieve>;
}

type Sieve = (row: number, column: number) => boolean;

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
 * shard. On overlap a `preferred` shard wins, and then the oldest. What is still missing is looked for among the
 * former cells, whose shards may have to be opened.
 */
export async function indexCells(
  store: Store,
  wanted: WantedCells,
  preferred = new Set<string>(),
): Promise<CellIndex> {
  return indexShards(store, wanted, await listShards(store, foldersOf(wanted), preferred), preferred);
}

/** Among the former cells alone. */
export function indexFormerCells(store: Store, wanted: WantedCells): Promise<CellIndex> {
  return indexShards(store, wanted, [], new Set());
}

function foldersOf({ prefix, sharedPrefix }: WantedCells): string[] {
  return [prefix, sharedPrefix ?? []].flat();
}

async function indexShards(
  store: Store,
  wanted: WantedCells,
  own: ShardKey[],
  preferred: Set<string>,
): Promise<CellIndex> {
  const { former } = wanted;
  const findExamples = sliceFinder(store, wanted.examples, exampleKey);
  const findPrompts = sliceFinder(store, wanted.prompts, promptKey);
  const locate = async (shard: ShardKey): Promise<IndexedShard> => ({
    ...shard,
    exampleIndexes: await findExamples(shard.examples),
    promptIndexes: await findPrompts(shard.prompts),
  });
  const sources = new Int32Array(wanted.examples.length * wanted.prompts.length).fill(-1);
  const index: CellIndex = { shards: [], sources, missing: sources.length };
  const take = (shard: IndexedShard, sieve?: Sieve): void => {
    const missingBefore = index.missing;
    shard.exampleIndexes.forEach((example, row) => {
      if (example < 0) return;
      shard.promptIndexes.forEach((prompt, column) => {
        const cell = example * wanted.prompts.length + prompt;
        if (prompt < 0 || sources[cell] >= 0 || sieve?.(row, column) === false) return;
        sources[cell] = index.shards.length;
        index.missing--;
      });
    });
    if (index.missing < missingBefore) index.shards.push(shard);
  };

  for (const shard of own) {
    if (index.missing === 0) break;
    take(await locate(shard));
  }
  if (!former || index.missing === 0) return index;
  const formerFolders = foldersOf(wanted).map((prefix) => withCellsId(prefix, former.id));
  const older = await pMap(await listShards(store, formerFolders, preferred), locate, { concurrency: 1 });
  if (older.length === 0) return index;
  const sieves = await pMap(older, former.sieve(store, wanted), { concurrency: READS_IN_FLIGHT });
  older.forEach((shard, at) => take(shard, sieves[at]));
  return index;
}

async function listShards(store: Store, folders: string[], preferred: Set<string>): Promise<ShardKey[]> {
  const keys = (await Promise.all(folders.map((prefix) => store.objects.list(prefix)))).flat();
  const listed = keys.sort().flatMap((key) => parseShardKey(key) ?? []);
  return listed.sort(
    (a, b) => Number(preferred.has(b.key)) - Number(preferred.has(a.key)) || a.time - b.time,
  );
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
