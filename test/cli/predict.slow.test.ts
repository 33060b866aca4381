import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { cliJson, startCli, until } from '../support/cli.js';
import { LABELS, tickets, toCsv } from '../support/tickets.js';
import { testModel } from '../support/tools.js';
import { workspace, writeFiles } from '../support/workspace.js';

test('a killed predict resumes with its shards, and its fit then labels a new row as it would have', async () => {
  // Long texts make several chunks of few rows, and the model reads only their starts.
  const rows = tickets(400).map(({ text, label }) => ({ text: text + ' And more.'.repeat(1500), label }));
  const cwd = workspace({ 'all.csv': toCsv(rows) });
  const table = (name): any[] => parse(readFileSync(path.join(cwd, name)), { columns: true });
  const shards = () =>
    readdirSync(cwd, { recursive: true })
      .map(String)
      .filter((name) => name.endsWith('.arrow'));
  const flags = ['--model', await testModel(), '--labels', LABELS.join(), '--max-input-tokens', '20'];

  const first = startCli(['predict', 'all.csv', ...flags], { cwd });
  await until('a shard is stored', () => first.child.exitCode !== null || shards().length > 0, 900);
  await first.kill();
  const stored = shards();
  expect(existsSync(path.join(cwd, 'all.predicted.csv')), first.output.stderr).toBe(false);
  const { state, cells } = await cliJson(['status'], { cwd });
  expect([state, cells.done > 0, cells.done < cells.total]).toEqual(['interrupted', true, true]);

  const resumed = await cliJson(['resume', 'predict-all'], { cwd });
  expect(resumed.cells.reused).toBeGreaterThan(0);
  expect(shards()).toEqual(expect.arrayContaining(stored));
  const written = table('all.predicted.csv');
  expect(written.map(({ text, label }) => ({ text, label }))).toEqual(rows);
  expect(resumed.accuracy).toBe(written.filter(({ label, prediction }) => label === prediction).length / 400);

  // It is cut to the same tokens as the last row, and so must be scored anew to the same answer.
  writeFiles(cwd, { 'new.csv': toCsv([{ text: `${rows[399].text} Thanks.`, label: '' }]) });
  const applied = await cliJson(['predict', 'new.csv', '--run', resumed.run], { cwd });
  expect(applied.cells.computed).toBe(resumed.prompts.length);
  const shares = (row) => LABELS.map((label) => Number(row[`p_${label}`]));
  expect(shares(table('new.predicted.csv')[0])).toEqual(
    shares(written[399]).map((p) => expect.closeTo(p, 2)),
  );
});
