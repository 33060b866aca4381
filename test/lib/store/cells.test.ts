import { writeFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { emptyGrid } from '../../../lib/scoring/grid.js';
import { indexCells } from '../../../lib/store/cell-index.js';
import { planShards } from '../../../lib/store/plan-shards.js';
import { cellsIn } from '../../../lib/store/shard-key.js';
import { decodeShard, encodeShard, readShards, writeShard } from '../../../lib/store/shards.js';
import { Store } from '../../../lib/store/store.js';
import { workspace } from '../../support/workspace.js';

const prefix = 'v1/cells/scorer/frame/';
const wanted = (examples, prompts) => ({
  prefix,
  examples: examples.map((number) => ({ input: String(number) })),
  prompts: prompts.map(String),
});

/** Stores a shard in which the cell of example e and prompt p holds 100 e + p + `offset`. */
async function fill(store, rectangle, offset = 0) {
  const read = async ({ list, from, to }) => (await store.getBlob(list)).slice(from, to);
  const [examples, prompts] = [await read(rectangle.examples), await read(rectangle.prompts)];
  const grid = emptyGrid(examples.length, prompts.length, 1);
  grid.contextLogprob.set(
    examples.flatMap(({ input }) => prompts.map((prompt) => 100 * input + +prompt + offset)),
  );
  await writeShard(store, prefix, rectangle, grid, {});
}

async function planMissing(store, cells, limits?) {
  const sizing: any = {
    frame: { kind: 'word', maxInputTokens: 9 },
    pin: { device: 'cpu', parameters: 1 },
    limits,
    most: 99,
  };
  return planShards(store, cells, await indexCells(store, cells), sizing);
}

async function valuesOf(store, cells, preferred?) {
  return [
    ...(await readShards(store, cells, await indexCells(store, cells, preferred), 1)).grid.contextLogprob,
  ];
}

test('whatever was stored before, a plan holds exactly the missing cells, and every cell reads back', async () => {
  const some = fc.shuffledSubarray([1, 2, 3, 4, 5], { minLength: 1 });
  const sweeps = fc.array(
    fc.tuple(some, some, fc.option(fc.integer({ min: 2, max: 3 }), { nil: undefined })),
    { maxLength: 3 },
  );
  const property = fc.asyncProperty(sweeps, async (all) => {
    const store = await Store.openOrCreate(workspace());
    const stored = new Set();
    for (const [examples, prompts, most] of all) {
      const values = examples.flatMap((example) => prompts.map((prompt) => 100 * example + prompt));
      const shards = await planMissing(store, wanted(examples, prompts), { prompts: most, examples: most });
      expect(shards.reduce((sum, shard) => sum + cellsIn(shard), 0)).toBe(
        values.filter((value) => !stored.has(value)).length,
      );
      for (const shard of shards) await fill(store, shard);
      values.forEach((value) => stored.add(value));
      expect(await valuesOf(store, wanted(examples, prompts))).toEqual(values);
    }
  });
  await fc.assert(property, { seed: 3, numRuns: 25 });
});

test("a word task's shard has many words, and prompts that start alike", async () => {
  const store = await Store.openOrCreate(workspace());
  const prompts = Array.from(
    { length: 60 },
    (_, at) => `${'AB'[at % 2]} question ${at}: what opposes {word}?`,
  );
  const cells = wanted([...Array(100).keys()], prompts);
  const sizing: any = { frame: { kind: 'word' }, pin: { device: 'cpu', parameters: 2e8 }, most: 99 };
  const [first] = await planShards(store, cells, await indexCells(store, cells), sizing);
  expect(first.examples.to).toBeGreaterThan(15);
  const held = (await store.getBlob<string[]>(first.prompts.list)).slice(0, first.prompts.to);
  expect(held.length).toBeGreaterThan(5);
  expect(held.filter((prompt) => prompt.startsWith('B'))).toEqual([]);
});

test('on overlap the oldest shard wins, unless a run recorded another', async () => {
  const store = await Store.openOrCreate(workspace());
  const cells = wanted([1], [2]);
  const [shard] = await planMissing(store, cells);
  const now = vi.spyOn(Date, 'now');
  for (const [time, offset] of [
    [1000, 0.5],
    [999, 0.25],
  ]) {
    now.mockReturnValue(time);
    await fill(store, shard, offset);
  }
  now.mockRestore();
  expect(await valuesOf(store, cells)).toEqual([102.25]);
  const later = (await store.objects.list(prefix)).filter((key) => key.includes('.1000.'));
  expect(await valuesOf(store, cells, new Set(later))).toEqual([102.5]);
});

test('a shard keeps every measurement, and an example without a target has no label', () => {
  const grid = emptyGrid(3, 3, 1);
  grid.contextLogprob.set([-1.5, -2, -3, -4, -5, -6, -7, -8, -9.000000001]);
  grid.contextTokens.fill(70_000);
  grid.labelLogprobs.fill(-0.25, 3);
  grid.labelTokens.fill(2, 3);
  grid.labelMerged[4] = grid.inputTruncated[8] = 1;
  const slice = { list: 'a', from: 2, to: 5 };
  const shard = { examples: slice, prompts: slice, key: 'shard' };
  expect(decodeShard(encodeShard(grid, shard, {}), shard, 1)).toEqual(grid);
  expect(() => decodeShard(encodeShard(grid, shard, { format: '2' }), shard, 1)).toThrow(/format 2.*Upgrade/);
});

test('processes that create a store at once get one id, and a worker refuses any other store', async () => {
  const folder = workspace();
  const stores = await Promise.all(Array.from({ length: 8 }, () => Store.openOrCreate(folder)));
  expect(new Set(stores.map(({ ref }) => ref.id)).size).toBe(1);
  await expect(Store.openShared({ location: folder, id: 'other' })).rejects.toThrow(/sees another store/);
});

test('a damaged blob is never used, and storing it again mends it', async () => {
  const store = await Store.openOrCreate(workspace());
  const hash = await store.putBlob(['a']);
  writeFileSync(path.join(store.location, `v1/blobs/${hash}.json`), '{"format":1,"value":["b"]}');
  await expect(store.getBlob(hash)).rejects.toThrow(/damaged/);
  await store.putBlob(['a']);
  expect(await store.getBlob(hash)).toEqual(['a']);
});

test("a result's rounding is the largest that its shards recorded", async () => {
  const store = await Store.openOrCreate(workspace());
  const cells = wanted([1, 2, 3], [1]);
  const shards = await planMissing(store, cells, { examples: 1 });
  for (const [at, rounding] of [0.04, 0.05, undefined].entries())
    await writeShard(store, prefix, shards[at], { ...emptyGrid(1, 1, 1), rounding }, {});
  expect((await readShards(store, cells, await indexCells(store, cells), 1)).grid.rounding).toBe(0.05);
});
