import path from 'node:path';
import { expect, test } from 'vitest';
import { openRun, readReport, readRows } from '../../../client/results.js';
import { FolderObjects } from '../../../lib/store/objects.js';
import { shownSummary } from '../../../runs/results/shown-summary.js';
import { copyOfExample, RUNS } from '../../release/released.js';
import { ticketSweep } from '../../support/tickets.js';
import { workspace } from '../../support/workspace.js';
import { begin, finish, score } from '../cleanup/stored-sweep.js';

test.each(['running', 'cancelled'] as const)(
  'a %s run shows its whole results, marks the rest, and writes nothing',
  async (state) => {
    const run = await begin(
      path.join(workspace(ticketSweep(['a/one', 'a/two'], { store: 'store' })), 'sweep.yaml'),
    );
    const store = run.store.location;
    await score(run, [{ model: 0, task: 0 }]);
    await run.setStatus({ state });
    const files = await new FolderObjects(store).inventory('v1/');
    const shown = await shownSummary(run);
    expect(shown).toMatchObject({
      state,
      results: [{ model: 'a/one' }],
      missing: [{ model: 'a/two', cells: run.spec.tasks[0].cells }],
    });
    expect(await readReport(run.id, { store })).toMatch(
      /This run is incomplete \(1 of 2 results finished\).*a\/two on routing/s,
    );
    const rows = [];
    for await (const row of (await readRows(run.id, 'cells', { store })).rows) rows.push(row.model);
    expect(rows).toEqual(Array(run.spec.tasks[0].cells).fill('a/one'));
    expect(await new FolderObjects(store).inventory('v1/')).toEqual(files);
    await finish(run);
    expect(JSON.parse(JSON.stringify(shown.results[0]))).toEqual((await run.summary()).results[0]);
  },
);

test('a run of the first release gets today’s tests and its provenance, and keeps its numbers', async () => {
  const run = await openRun(RUNS.fewShot, { store: path.join(copyOfExample(), 'store') });
  const [stored, shown] = [await run.summary(), await shownSummary(run)];
  expect(shown.results.map(({ prompts }) => prompts)).toEqual(stored.results.map(({ prompts }) => prompts));
  expect(shown.results[0].test).toMatchObject({ significant: false, examplesNeeded: expect.any(Number) });
  expect(shown.results[0].correlations.score.spearman.p).toBeGreaterThanOrEqual(1 / 3);
  expect(shown.provenance).toMatchObject({ torch: [expect.any(String)], devices: [expect.any(String)] });
});
