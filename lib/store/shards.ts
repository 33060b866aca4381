import pMap from 'p-map';
import { hashBytes } from '../hash.js';
import { copyCell, emptyGrid, type Grid } from '../scoring/grid.js';
import type { CellIndex, WantedCells } from './cell-index.js';
import { decodeShard, encodeShard } from './shard-file.js';
import { formatShardKey, type Rectangle } from './shard-key.js';
import type { Store } from './store.js';

const READS_IN_FLIGHT = 16;

export async function writeShard(
  store: Store,
  prefix: string,
  rectangle: Rectangle,
  grid: Grid,
  metadata: Record<string, string>,
): Promise<void> {
  const bytes = encodeShard(grid, rectangle, metadata);
  await store.objects.put(formatShardKey(prefix, rectangle, Date.now(), hashBytes(bytes)), bytes);
}

/** Reads the indexed cells, checking every shard's hash. The cells of `damaged` shards are left empty. */
export async function readShards(
  store: Store,
  wanted: WantedCells,
  index: CellIndex,
  labels: number,
): Promise<{ grid: Grid; damaged: string[] }> {
  const grid = emptyGrid(wanted.examples.length, wanted.prompts.length, labels);
  const damaged: string[] = [];
  await pMap(
    index.shards,
    async (shard, source) => {
      const bytes = await store.objects.get(shard.key);
      if (!bytes || hashBytes(bytes) !== shard.hash) return void damaged.push(shard.key);
      const stored = decodeShard(bytes, shard, labels);
      shard.examplePlaces.forEach((example, row) => {
        shard.promptPlaces.forEach((prompt, column) => {
          const cell = example * grid.prompts + prompt;
          if (example < 0 || prompt < 0 || index.sources[cell] !== source) return;
          copyCell(stored, row * stored.prompts + column, grid, cell);
        });
      });
    },
    { concurrency: READS_IN_FLIGHT },
  );
  return { grid, damaged };
}

/** Moves a damaged shard out of the cells, so that the next plan finds them missing. */
export async function setAside(store: Store, key: string): Promise<void> {
  const bytes = await store.objects.get(key);
  if (bytes) await store.objects.put(key.replace(/^v1\/[^/]+/, 'v1/damaged'), bytes);
  await store.objects.remove(key);
}
