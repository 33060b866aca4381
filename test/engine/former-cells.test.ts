// The fixture is a store that the second release wrote, by scoring version 1. Never write it again.
import { cpSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from '../../lib/paths.js';
import { Store } from '../../lib/store/store.js';
import { catalogOf } from '../../runs/kinds.js';
import { correctedBase } from '../../runs/nightly/corrected-base.js';
import { compareResults } from '../../runs/results/compare.js';
import { measuredTask } from '../../runs/results/measure.js';
import { outdatedWarnings } from '../../runs/results/outdated.js';
import { reportOf } from '../../runs/results/publish.js';
import { resultsOf } from '../../runs/spec/spec.js';
import { prepareSweep } from '../../runs/start/snapshot.js';
import { finishRun } from '../../runs/sweep/finish.js';
import { plan } from '../../runs/sweep/plan.js';
import { computeShard, planTask } from '../../runs/work/shards.js';
import { sharedEngine } from '../support/engine.js';
import { classificationTexts, expectGridToMatch } from '../support/reference.js';
import { testTokenizer } from '../support/tools.js';
import { workspace } from '../support/workspace.js';

const RUNS = { cut: 'cut-3313b4', half: 'half-7b34ce', digits: 'digits-dac607' };
const { engine, plain } = sharedEngine();

// Half precision is slow on a CPU, and no test here depends on it.
const inFloat32: any = { score: (pin, cells) => engine.score({ ...pin, dtype: 'float32' }, cells) };

async function upgraded(name) {
  const cwd = workspace();
  cpSync(packagePath('test/fixtures/store/scoring-1'), cwd, { recursive: true });
  const config = path.join(cwd, `${name}.yaml`);
  const catalog = catalogOf(await Store.open(path.join(cwd, 'store')));
  const finished = async (run) => ({ run, summary: await run.summary() });
  const old = await finished(await catalog.open(RUNS[name]));
  return {
    old,
    missing: async () => (await plan(config)).tasks.map(({ cells }) => cells.missing),
    warnings: () => outdatedWarnings(old.run, old.summary),

    /** Takes a workflow's steps. Gives how many cells of each task the model scored. */
    async runAgain(change = {}) {
      const run = await catalog.runFor((await prepareSweep(config, {})).spec);
      const pin = await engine.pin({ ...run.spec.models[0], ...change });
      await run.savePins([pin]);
      const computed: number[] = [];
      for (const result of resultsOf(run.spec)) {
        const { context, shards } = await planTask(run, result, pin);
        computed.push(0);
        for (const shard of shards.filter(({ contentFreePrefix }) => !contentFreePrefix)) {
          const { reused = 0 } = await computeShard(run.store, inFloat32, context, shard);
          computed[result.task] += (shard.examples.to - shard.examples.from) * shard.prompts.to - reused;
        }
      }
      await finishRun(run, { computed: 0, failures: [], final: true });
      return { ...(await finished(run)), computed };
    },
  };
}

const gridOf = async ({ run }, task = 0) => (await measuredTask(run, { model: 0, task })).grid;

async function compareNight(base, tonight, fixed = false) {
  const notes: string[] = [];
  const corrected = correctedBase(base, tonight.run, fixed, notes);
  return { ...(await compareResults(corrected, tonight, {})), notes };
}

test('only the cells that were cut without need, or joined by a space, are computed again', async () => {
  const { old, missing, warnings, runAgain } = await upgraded('cut');
  expect(await missing()).toEqual([1, 4]);
  expect(await warnings()).toEqual([
    expect.stringMatching(/on long: .* 1 cell that perhaps had less/),
    expect.stringMatching(/on joined: .* 4 cells that had a space before the label/),
  ]);

  const now = await runAgain();
  expect(now.computed).toEqual([1, 4]);
  expect(await missing()).toEqual([0, 0]);
  const [before, after] = [await gridOf(old), await gridOf(now)];
  const byLength = (grid) => [...grid.contextTokens].sort((a, b) => a - b);
  expect(byLength(before)).toEqual([18, 782, 782]);
  expect(byLength(after)).toEqual([18, 782, 818]);
  expect(await reportOf(old.run, old.summary)).toMatch(/class="alert".*1 cell that had less/);
  expect(await reportOf(now.run, now.summary)).not.toContain('earlier version');
});

test("SmolLM2's cells are reused where its tokens are the same", async () => {
  const { old, warnings, runAgain } = await upgraded('digits');
  expect(await warnings()).toEqual([]);
  const now = await runAgain();
  expect(now.computed).toEqual([1]);
  const { grid, sample } = await measuredTask(now.run, { model: 0, task: 0 });
  const inputs = sample.rows.map(({ input }) => input);
  const texts = classificationTexts(inputs, ['Is it good?'], ['bad', 'good']);
  expectGridToMatch(grid, await plain('HuggingFaceTB/SmolLM2-135M', texts));
  expect(await warnings()).toEqual([expect.stringMatching(/from 1 cell that had other tokens/)]);

  const [asStored] = (await compareResults(old, now, {})).results;
  expect(asStored.score?.difference).not.toBe(0);
  expect(asStored.notes.join()).toMatch(/digits-dac607: .*earlier version/);
  const night = await compareNight(old, now);
  expect(night.results).toMatchObject([{ examples: 4, score: { difference: 0 } }]);
  expect(night.notes).toEqual([expect.stringMatching(/corrected cells take their place/)]);
});

test('no cell in half precision is reused, and no night is judged by one', async () => {
  const { old, missing, warnings, runAgain } = await upgraded('half');
  expect(await missing()).toEqual([4]);
  expect(await warnings()).toEqual([expect.stringMatching(/4 cells that had their logits rounded/)]);
  const other = await runAgain({ id: 'tuned', folder: await testTokenizer('plain'), dtype: 'float32' });
  const notes = [expect.stringMatching(/not compared/)];
  expect(await compareNight(old, other)).toMatchObject({ results: [], missing: [], notes });
  expect((await compareNight(old, other, true)).missing[0].reason).toMatch(/make that the baseline/);
  expect((await runAgain()).computed).toEqual([4]);
});
