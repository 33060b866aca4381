import { readdirSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { formatSelectPlan } from '../../../cli/print/plan.js';
import { planSelect } from '../../../runs/select/plan.js';
import { copyOfExample } from '../../release/released.js';
import { LABELS, tickets, toCsv } from '../../support/tickets.js';
import { workspace } from '../../support/workspace.js';

const partly = tickets(100).map(({ text, label }, row) => ({ text, label: row < 12 ? label : '' }));
const cwd = workspace({ 'partly.csv': toCsv(partly), 'bare.csv': 'text\nOne.\nTwo.\n' });
const planOf = (file, options = {}) =>
  planSelect(path.join(cwd, file), {
    model: 'lab/new-1b',
    labels: LABELS,
    store: path.join(cwd, 'store'),
    ...options,
  });

test('a race is planned from its first round up to every cell, and nothing is written', async () => {
  const planned = await planOf('partly.csv');
  const stages = [planned.race.firstRound, planned.race.closeFinish, planned];
  expect(stages.map(({ cells }) => cells.missing)).toEqual([8 * 24 + 92, 8 * 24 + 92 * 4, 100 * 24]);
  for (const { tokens, seconds } of stages)
    expect(seconds).toBeCloseTo(tokens / planned.paces[0].tokensPerSecond);
  expect(planned.race.firstRound.tokens / planned.tokens).toBeGreaterThan(284 / 2400);
  expect(formatSelectPlan(planned)).toMatch(
    /would race 24 prompts on 100 rows.*At least.*If 4 prompts.*At most/s,
  );
  expect((await planOf('partly.csv', { exhaustive: true })).race).toBeUndefined();
  expect((await planOf('partly.csv', { expand: true })).notes).toEqual([expect.stringContaining('--expand')]);
  expect(readdirSync(cwd).sort()).toEqual(['bare.csv', 'partly.csv']);
});

test('a plan counts the cells of an earlier select', async () => {
  const folder = copyOfExample();
  const planned = await planSelect(path.join(folder, 'select/tickets.csv'), {
    model: 'distilbert/distilgpt2',
    prompts: path.join(folder, 'select/prompts.yaml'),
    store: path.join(folder, 'store'),
  });
  const done = { cells: { missing: 0 }, tokens: 0, seconds: 0 };
  expect(planned).toMatchObject({ ...done, race: { firstRound: done }, paces: [{ basis: 'measured' }] });
});

test('accuracy scores only the labelled rows, unless CBM needs the rest', async () => {
  expect(await planOf('partly.csv', { by: 'accuracy' })).toMatchObject({ raced: false, examples: 12 });
  expect(await planOf('partly.csv', { by: 'accuracy', calibrate: 'cbm' })).toMatchObject({ examples: 100 });
});

test.each([
  [{ by: 'accuracy' }, /needs labelled rows, and .*bare.csv has none.*--label/],
  [{ by: 'accuracy', labels: undefined }, /needs labelled rows/],
  [{ tolerance: 1 }, /--tolerance must be a share/],
  [{ tolerance: NaN }, /--tolerance must be a share/],
])('%o is refused', async (options, message) => {
  await expect(planOf('bare.csv', options)).rejects.toThrow(message);
});
