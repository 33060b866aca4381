import * as arrow from 'apache-arrow';
import pMap from 'p-map';
import { hashBytes } from '../hash.js';
import { aloneLogprobsOf, answersInCell, copyCell, emptyGrid, type Grid } from '../scoring/grid.js';
import type { CellIndex, WantedCells } from './cell-index.js';
import { damagedKey } from './keys.js';
import { formatShardKey, type Rectangle, type ShardKey } from './shard-key.js';
import { checkFormat, FORMAT, type Store } from './store.js';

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
      shard.exampleIndexes.forEach((example, row) => {
        shard.promptIndexes.forEach((prompt, column) => {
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

/** What a shard records of the work that made it. Undefined where it is damaged or gone. */
export async function readMetadata(
  store: Store,
  { key, hash }: ShardKey,
): Promise<Map<string, string> | undefined> {
  const bytes = await store.objects.get(key);
  return bytes && hashBytes(bytes) === hash ? arrow.tableFromIPC(bytes).schema.metadata : undefined;
}

export interface Provenance {
  transformers?: string;
  inputTruncated: Uint8Array;
}

/** What tells whether a shard's cells are still right. Undefined where it is damaged or gone. */
export async function readProvenance(store: Store, shard: ShardKey): Promise<Provenance | undefined> {
  const bytes = await store.objects.get(shard.key);
  if (!bytes || hashBytes(bytes) !== shard.hash) return undefined;
  const transformers = arrow.tableFromIPC(bytes).schema.metadata.get('transformers');
  return { transformers, inputTruncated: decodeShard(bytes, shard, 0).inputTruncated };
}

/** Moves a damaged shard out of the cells, so that the next plan finds them missing. */
export async function setAside(store: Store, key: string): Promise<void> {
  const bytes = await store.objects.get(key);
  if (bytes) await store.objects.put(damagedKey(key), bytes);
  await store.objects.remove(key);
}

/** An uncompressed Arrow IPC file with one row a cell, example by example. */
export function encodeShard(
  grid: Grid,
  { examples, prompts }: Rectangle,
  metadata: Record<string, string>,
): Uint8Array {
  const cells = grid.examples * grid.prompts;
  const byCell = (value: (cell: number) => number): Int32Array =>
    new Int32Array(cells).map((_, cell) => value(cell));
  // A cell's lists are as long as it has answers: empty for a word task's example without a target.
  const isScored = (_: number, at: number): boolean => !Number.isNaN(grid.labelLogprobs[at]);
  const valueOffsets = new Int32Array(cells + 1);
  for (let cell = 0; cell < cells; cell++) {
    valueOffsets[cell + 1] = valueOffsets[cell] + answersInCell(grid, cell);
  }
  const lists = (items: arrow.Vector): arrow.Vector => {
    const type = new arrow.List(new arrow.Field('item', items.type as arrow.DataType, true));
    return arrow.makeVector(
      arrow.makeData({ type, length: cells, valueOffsets, child: items.data[0] as arrow.Data }),
    );
  };
  const table = new arrow.Table({
    example: arrow.makeVector(byCell((cell) => examples.from + Math.floor(cell / grid.prompts))),
    prompt: arrow.makeVector(byCell((cell) => prompts.from + (cell % grid.prompts))),
    context_logprob: withNulls(grid.contextLogprob),
    context_tokens: arrow.makeVector(grid.contextTokens),
    label_logprobs: lists(arrow.makeVector(grid.labelLogprobs.filter(isScored))),
    label_tokens: lists(arrow.makeVector(grid.labelTokens.filter(isScored))),
    label_merged: lists(booleans(grid.labelMerged.filter(isScored))),
    input_truncated: booleans(grid.inputTruncated),
    ...(grid.answerGarbled.includes(1) && { answer_garbled: booleans(grid.answerGarbled) }),
    ...(grid.labelTop.some((top) => top >= 0) && {
      label_top: arrow.vectorFromArray(
        Array.from(grid.labelTop, (top) => (top < 0 ? null : top === 1)),
        new arrow.Bool(),
      ),
    }),
    ...(grid.kept && {
      kept_lengths: arrow.vectorFromArray(
        Array.from({ length: cells }, (_, cell) => grid.kept?.get(cell) ?? []),
        new arrow.List(new arrow.Field('item', new arrow.Int32(), true)),
      ),
    }),
    ...(grid.aloneLogprobs && {
      alone_logprobs: lists(arrow.makeVector(grid.aloneLogprobs.filter(isScored))),
    }),
  });
  const entries = Object.entries({
    format: String(FORMAT),
    examples: examples.list,
    prompts: prompts.list,
    ...(grid.rounding && { rounding: String(grid.rounding) }),
    ...metadata,
  });
  return arrow.tableToIPC(
    new arrow.Table(new arrow.Schema(table.schema.fields, new Map(entries)), table.batches),
    'file',
  );
}

export function decodeShard(bytes: Uint8Array, shard: Rectangle & { key: string }, labels: number): Grid {
  const table = arrow.tableFromIPC(bytes);
  checkFormat(Number(table.schema.metadata.get('format')), shard.key);
  const grid = emptyGrid(
    shard.examples.to - shard.examples.from,
    shard.prompts.to - shard.prompts.from,
    labels,
  );
  grid.rounding = Number(table.schema.metadata.get('rounding')) || undefined;
  const column = (name: string): arrow.Data => table.getChild(name)?.data[0] as arrow.Data;
  const numbers = (data: arrow.Data): ArrayLike<number> => data.values as ArrayLike<number>;
  const bit = (data: arrow.Data, at: number): number => (numbers(data)[at >> 3] >> (at & 7)) & 1;
  const [contextLogprob, contextTokens] = [column('context_logprob'), column('context_tokens')];
  const [logprobs, tokens, merged] = ['label_logprobs', 'label_tokens', 'label_merged'].map(
    (name) => column(name).children[0],
  );
  const offsets = column('label_logprobs').valueOffsets as Int32Array;
  const truncated = column('input_truncated');
  const [garbled, top, alone] = ['answer_garbled', 'label_top', 'alone_logprobs'].map(
    (name): arrow.Data | undefined => table.getChild(name)?.data[0],
  );
  const kept = table.getChild('kept_lengths') as arrow.Vector<arrow.List<arrow.Int32>> | null;
  for (let cell = 0; cell < table.numRows; cell++) {
    const lengths = [...(kept?.get(cell)?.toArray() ?? [])];
    if (lengths.length > 0) (grid.kept ??= new Map()).set(cell, lengths);
    grid.contextLogprob[cell] = contextLogprob.getValid(cell) ? numbers(contextLogprob)[cell] : NaN;
    grid.contextTokens[cell] = numbers(contextTokens)[cell];
    grid.inputTruncated[cell] = bit(truncated, cell);
    if (garbled) grid.answerGarbled[cell] = bit(garbled, cell);
    if (top?.getValid(cell)) grid.labelTop[cell] = bit(top, cell);
    // Only an example that is not wanted can have more answers than there is room for.
    const end = Math.min(offsets[cell + 1], offsets[cell] + labels);
    for (let from = offsets[cell], to = cell * labels; from < end; from++, to++) {
      grid.labelLogprobs[to] = numbers(logprobs)[from];
      grid.labelTokens[to] = numbers(tokens)[from];
      grid.labelMerged[to] = bit(merged, from);
      if (alone) aloneLogprobsOf(grid)[to] = numbers(alone.children[0])[from];
    }
  }
  return grid;
}

/** What was not measured is NaN in a grid, and null in a file. */
function withNulls(values: Float64Array): arrow.Vector {
  if (!values.includes(NaN)) return arrow.makeVector(values);
  return arrow.vectorFromArray(
    Array.from(values, (value) => (Number.isNaN(value) ? null : value)),
    new arrow.Float64(),
  );
}

function booleans(flags: Uint8Array): arrow.Vector {
  const data = arrow.util.packBools(flags);
  return arrow.makeVector(arrow.makeData({ type: new arrow.Bool(), length: flags.length, data }));
}
