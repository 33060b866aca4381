import { expect, test } from 'vitest';
import { range, sumOf } from '../../../lib/lists.js';
import { render } from '../../../lib/prompts/render.js';
import { emptyGrid } from '../../../lib/scoring/grid.js';
import { indexCells } from '../../../lib/store/cell-index.js';
import { estimateTokens, groupPrompts, planShards } from '../../../lib/store/plan-shards.js';
import { cellsIn } from '../../../lib/store/shard-key.js';
import { readShards, writeShard } from '../../../lib/store/shards.js';
import { Store } from '../../../lib/store/store.js';
import { workspace } from '../../support/workspace.js';

const PIN = { device: 'cpu', parameters: 1e8 };
const words = (stem: string, count: number) =>
  range(count)
    .map((index) => `${stem}${index}`)
    .join(' ');
const frame = { kind: 'classification' as const, labels: ['yes', 'no'], maxInputTokens: 1000 };
const examples = range(60).map((row) => ({ input: `${row} ${words('text', 40)}` }));
const inputFirst = range(6).map((index) => ({ template: `{input}\nQuestion ${index}?` }));
const instructionFirst = range(6).map((index) => ({
  template: `${words(`rule${index}x`, 100)}\n{input}\nAnswer:`,
}));
const groupsOf = (prompts, own = frame, rows = examples, limits = undefined) =>
  groupPrompts({ examples: rows, prompts }, { frame: own, pin: PIN, limits });

test('prompts that start with the input stay together, and each long instruction gets its own shards', () => {
  const groups = groupsOf([...inputFirst, ...instructionFirst]);
  expect(groups.toSorted((a, b) => a[0] - b[0])).toEqual([range(6), [6], [7], [8], [9], [10], [11]]);
});

test('demonstrations are a lead like any other', () => {
  const demonstrations = range(5).map((shot) => ({ input: words(`shot${shot}x`, 40), label: 'yes' }));
  expect(groupsOf(inputFirst, { ...frame, demonstrations })).toHaveLength(6);
});

test('prompts with one instruction and then the input share both', () => {
  const prompts = range(6).map((index) => ({
    template: `${words('rule', 100)}\n{input}\nQuestion ${index}?`,
  }));
  expect(groupsOf(prompts)).toEqual([range(6)]);
});

test("a config's limit holds", () => {
  expect(groupsOf(inputFirst, frame, examples, { prompts: 2 }).map(({ length }) => length)).toEqual([
    2, 2, 2,
  ]);
});

test('the estimate counts each distinct start of a text once', () => {
  const prompts = [...inputFirst, ...instructionFirst];
  const starts = new Set<string>();
  for (const example of examples.slice(10, 20)) {
    for (const prompt of prompts) {
      const { context } = render(frame, prompt, example);
      for (let length = 1; length <= context.length; length++) starts.add(context.slice(0, length));
    }
  }
  const estimated = estimateTokens(frame, [{ examples: examples.slice(10, 20), prompts }]);
  expect(estimated / (starts.size / 4.5)).toBeCloseTo(1, 1);
});

test('for a model that shares nothing, the estimate counts every text whole', () => {
  const prompts = [...inputFirst, ...instructionFirst];
  const texts = examples.flatMap((example) =>
    prompts.map((prompt) => render(frame, prompt, example).context),
  );
  const estimated = estimateTokens(frame, [{ examples, prompts }], { noSharing: true });
  expect(estimated / (texts.join('').length / 4.5)).toBeCloseTo(1, 2);
});

test('shards cover each cell once, and a resumed plan has the same ones', async () => {
  const store = await Store.openOrCreate(workspace());
  const wanted = { prefix: 'v1/cells/a/b/', examples, prompts: [...inputFirst, ...instructionFirst] };
  const planned = async () =>
    planShards(store, wanted, await indexCells(store, wanted), {
      frame,
      pin: PIN,
      limits: { examples: 25 },
      most: 1000,
    });
  const contents = (shards) =>
    Promise.all(
      shards.map((shard) =>
        Promise.all(
          [shard.examples, shard.prompts].map(async ({ list, from, to }) =>
            (await store.getBlob<any[]>(list)).slice(from, to),
          ),
        ),
      ),
    );
  const write = async (shards) => {
    for (const { examples, prompts } of shards)
      await writeShard(
        store,
        wanted.prefix,
        { examples, prompts },
        emptyGrid(examples.to - examples.from, prompts.to - prompts.from, 2),
        {},
      );
  };
  const whole = await planned();
  expect(sumOf(whole, cellsIn)).toBe(60 * 12);
  await write(whole.filter((_, index) => index % 2 === 0));
  const rest = await planned();
  expect(await contents(rest)).toEqual(await contents(whole.filter((_, index) => index % 2 === 1)));
  await write(rest);
  expect(await planned()).toEqual([]);
});

test('cells with different numbers of answers are read back in a grid of any width', async () => {
  const store = await Store.openOrCreate(workspace());
  const rows = [
    ['a', 'b', 'c'],
    ['d', 'e'],
  ].map((options) => ({ input: 'Which?', options }));
  const whole = async (items) => ({ list: await store.putBlob(items), from: 0, to: items.length });
  const grid = emptyGrid(2, 1, 3);
  grid.labelLogprobs.set([-1, -2, -3, -4, -5]);
  await writeShard(
    store,
    'v1/cells/a/b/',
    { examples: await whole(rows), prompts: await whole(['p']) },
    grid,
    {},
  );
  const read = async (own, width) => {
    const wanted = { prefix: 'v1/cells/a/b/', examples: own, prompts: ['p'] };
    return [...(await readShards(store, wanted, await indexCells(store, wanted), width)).grid.labelLogprobs];
  };
  expect(await read([rows[1]], 2)).toEqual([-4, -5]);
  expect(await read(rows, 4)).toEqual([-1, -2, -3, NaN, -4, -5, NaN, NaN]);
});

test('rows that start alike go into one shard, and their start counts once', async () => {
  const rows = range(60).map((row) => ({ input: `${words(`passage${row % 3}x`, 300)} Question ${row}?` }));
  const store = await Store.openOrCreate(workspace());
  const wanted = { prefix: 'v1/cells/a/b/', examples: rows, prompts: [{ template: '{input}' }] };
  const sizing = { frame, pin: PIN, limits: { examples: 20 }, most: 100 };
  const shards = await planShards(store, wanted, await indexCells(store, wanted), sizing);
  const passages = [];
  for (const { examples: slice } of shards) {
    const own = ((await store.getBlob(slice.list)) as any[]).slice(slice.from, slice.to);
    passages.push([...new Set(own.map(({ input }) => input[7]))]);
  }
  expect(passages).toEqual([['0'], ['1'], ['2']]);
  const alone = estimateTokens(frame, [{ ...wanted, examples: rows.slice(0, 1) }]);
  expect(estimateTokens(frame, [wanted]) / alone).toBeCloseTo(3, 0);
});
