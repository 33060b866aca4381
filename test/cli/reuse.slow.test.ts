import { cpSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { cli, cliJson } from '../support/cli.js';
import { LABELS, PROMPTS, tickets, ticketSweep, toCsv } from '../support/tickets.js';
import { testModel } from '../support/tools.js';
import { workspace, writeFiles } from '../support/workspace.js';

test('exactly the cells that a change affects are computed again', async () => {
  const [tiny, other] = await Promise.all([testModel(), testModel('other')]);
  const rows = tickets(6);
  const cwd = workspace({
    ...ticketSweep(['./a', './b', './c'], { rows: 6 }),
    'one-row.csv': toCsv(rows.with(2, { text: 'Something new.', label: 'bug' })),
    // As a spreadsheet saves it: another encoding, separator, order and case, with a title and empty rows.
    'saved.csv': Buffer.from(
      `\ufeffTickets, March\r\n;\r\nLabel;TEXT\r\n${rows
        .map(({ text, label }) => `${label.toUpperCase()};${text}\r\n;\r\n`)
        .reverse()
        .join('')}`,
      'utf16le',
    ),
  });
  for (const name of 'abc') cpSync(tiny, path.join(cwd, name), { recursive: true });
  const first = await cliJson(['run', 'sweep.yaml'], { cwd });
  expect(first.cells.computed).toBe(72);

  const task = (name, changes) => ({
    name,
    data: { file: 'tickets.csv' },
    labels: LABELS,
    prompts: PROMPTS,
    ...changes,
  });
  const tasks = [
    task('saved', { data: { file: 'saved.csv' }, seed: 5 }),
    task('row', { data: { file: 'one-row.csv' } }),
    task('prompt', { prompts: ['Who?', ...PROMPTS] }),
    task('label', { labels: { billing: 'money', bug: 'bug', sales: 'sales' } }),
  ];
  writeFiles(cwd, {
    'tasks.yaml': { models: ['./a'], tasks },
    'models.yaml': { models: ['./a', './b', { id: './c', dtype: 'bfloat16' }], tasks: [task('routing', {})] },
  });
  const planned = await cliJson(['plan', 'tasks.yaml'], { cwd });
  expect(planned.tasks.map(({ cells }) => cells.missing)).toEqual([0, 4, 6, 24]);
  const changed = await cliJson(['run', 'tasks.yaml'], { cwd });
  expect(changed.cells.computed).toBe(34);
  first.results[0].prompts.forEach(({ score, accuracy }, index) => {
    expect(changed.results[0].prompts[index]).toMatchObject({ score: expect.closeTo(score, 9), accuracy });
  });

  // A new revision of one model, and another dtype of a second.
  cpSync(other, path.join(cwd, 'b'), { recursive: true });
  const revised = await cliJson(['run', 'models.yaml'], { cwd });
  expect(revised.cells).toEqual({ total: 72, computed: 48, reused: 24 });
  expect(revised.results[1].prompts[0].score).not.toBeCloseTo(first.results[1].prompts[0].score, 2);
  const exported = await cli(['export', first.run, '--json'], { cwd });
  expect(JSON.parse(exported.stdout)[4].score).toBe(first.results[1].prompts[0].score);
});
