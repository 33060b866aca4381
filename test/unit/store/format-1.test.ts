// Never write this fixture again: it stands for what users have stored.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { plan } from '../../../client/plan.js';
import { readSummary } from '../../../client/results.js';
import { readRows } from '../../../client/rows.js';
import { status } from '../../../client/status.js';
import { packagePath } from '../../../lib/paths.js';
import { renderReport } from '../../../lib/report/html.js';

const fixture = (name) => packagePath('test/fixtures/store/format-1', name);
const options = { store: fixture('store') };

test("today's hashes find every stored cell", async () => {
  expect((await plan(fixture('sweep.yaml'))).cells).toEqual({ total: 16, stored: 16, missing: 0 });
});

test('its cells read back as they were exported then', async () => {
  const rows: unknown[] = [];
  for await (const row of (await readRows('fixture', 'cells', options)).rows) rows.push(row);
  expect(rows).toMatchObject(JSON.parse(readFileSync(fixture('cells.json'), 'utf8')));
});

test('its run has a status, a summary and a report', async () => {
  expect(await status('fixture', options)).toMatchObject({
    state: 'completed',
    cells: { total: 16, done: 16 },
  });
  expect(await renderReport(await readSummary('fixture', options))).toContain('Which team is this for?');
});
