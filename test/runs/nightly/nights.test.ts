import { readFileSync } from 'node:fs';
import { parseHTML } from 'linkedom';
import { beforeEach, expect, test } from 'vitest';
import { packagePath } from '../../../lib/paths.js';
import { comparisonTables } from '../../../lib/report/tables/comparison.js';
import { Store } from '../../../lib/store/store.js';
import { catalogOf } from '../../../runs/kinds.js';
import { historyOf } from '../../../runs/nightly/history.js';
import { readComparison, readNight } from '../../../runs/nightly/night.js';
import { reportOf } from '../../../runs/results/publish.js';
import { inventNight } from '../../fixtures/nightly/invented-nights.js';
import { workspace } from '../../support/workspace.js';

const GOOD = { examples: 40, skill: 4 };
/** Always answers the first label, so half are right. */
const COLLAPSED = { ...GOOD, bias: 50 };
const WORDS = { ...GOOD, task: 'words', labels: [] };

let store;
beforeEach(async () => void (store = await Store.openOrCreate(workspace())));

test('a night is compared with the last completed one, or with the baseline', async () => {
  const first = await inventNight(store, 1, [GOOD]);
  const failed = await inventNight(store, 2, [{ ...GOOD, fails: true }]);
  const fallen = await inventNight(store, 3, [COLLAPSED]);
  expect([
    first,
    failed,
    fallen,
    await inventNight(store, 4, [COLLAPSED]),
    await inventNight(store, 5, [COLLAPSED], { baseline: first.run }),
  ]).toMatchObject([
    { outcome: 'first' },
    { outcome: 'failed', findings: ['./checkpoint on topics failed. Out of <memory>.'] },
    { outcome: 'regression', base: first.run, findings: [expect.stringContaining('to 50.0%')] },
    { outcome: 'regression', base: fallen.run, repeats: fallen.run },
    { outcome: 'regression', base: first.run },
  ]);
});

test("a night that lacks one of the baseline's results can't pass, and hides no regression", async () => {
  const { run: baseline } = await inventNight(store, 1, [GOOD, WORDS]);
  const lacking = await inventNight(store, 2, [GOOD], { baseline });
  expect(lacking).toMatchObject({
    outcome: 'failed',
    findings: [expect.stringContaining('words is not compared')],
  });
  expect(await readComparison(store, lacking.run)).toMatchObject({
    verdict: 'incomplete',
    missing: [{ task: 'words' }],
  });
  expect(await inventNight(store, 3, [COLLAPSED, { ...WORDS, fails: true }], { baseline })).toMatchObject({
    outcome: 'regression',
    findings: [expect.stringContaining('accuracy fell'), expect.stringContaining('words failed')],
  });
  await expect(inventNight(store, 4, [{ ...GOOD, task: 'other' }], { baseline })).rejects.toThrow(
    'nothing to compare',
  );
  await expect(inventNight(store, 5, [GOOD], { baseline: 'gone' })).rejects.toThrow(
    'The baseline gone is no longer in',
  );
});

test('the report plots the nights up to its own, past a damaged one', async () => {
  const tasks = [GOOD, WORDS, { ...GOOD, task: 'unlabelled', labels: ['a', 'b'], labelled: false }];
  const nights = [];
  for (const day of [1, 2, 3]) nights.push(await inventNight(store, day, tasks));
  const { stored, run } = await inventNight(store, 4, [COLLAPSED, { ...WORDS, fails: true }, tasks[2]]);
  await inventNight(store, 5, tasks);
  await store.objects.put(`v1/runs/${nights[1].run}/summary.json`, Buffer.from('{'));

  const { document } = parseHTML(await reportOf(stored, await stored.read('summary')));
  const figures = [...document.querySelectorAll('#history svg')].map((svg) =>
    [...svg.querySelectorAll('title')]
      .map((title) => title.textContent)
      .filter((text) => text.startsWith(run)),
  );
  expect(figures).toEqual([
    [`${run}\nMean accuracy (%): 50.00, revision day-4`],
    [`${run}\nNo result (regression)`],
    [`${run}\nChanged predictions (%): 0.00, revision day-4`],
  ]);
  expect(document.querySelector('#history .alert').textContent).toContain('Out of <memory>.');
  expect((await historyOf(stored)).map(({ results }) => results.length)).toEqual([3, 0, 3, 2]);
  expect(await historyOf(await catalogOf(store).create('nightly-3fa9c1', stored.spec))).toEqual([]);
});

test('the first format of a night and of a comparison still opens', async () => {
  const [night, comparison] = ['night', 'comparison'].map((name) =>
    readFileSync(packagePath(`test/fixtures/nightly/${name}-v1.json`)),
  );
  const { schedule, run } = JSON.parse(night.toString());
  await store.objects.put(`v1/nights/${schedule}/${run}.json`, night);
  await store.objects.put(`v1/runs/${run}/comparison.json`, comparison);
  expect(await readNight(store, { schedule, run })).toMatchObject({
    outcome: 'regression',
    webhook: { posted: true },
  });
  const [accuracy] = comparisonTables(await readComparison(store, run));
  expect(accuracy.rows[0].map(({ text }) => text).slice(3)).toEqual([
    '100.0',
    '0.0',
    '-100.0',
    '-100.0',
    '-100.0',
    'regression',
  ]);
});
