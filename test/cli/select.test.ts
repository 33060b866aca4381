import { appendFileSync, cpSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'csv-parse/sync';
import { beforeAll, expect, test } from 'vitest';
import { cli, cliJson, startCli, until } from '../support/cli.js';
import { freePort, standing } from '../support/standing.js';
import { LABELS, PROMPTS, tickets, ticketSweep, toCsv } from '../support/tickets.js';
import { testModel } from '../support/tools.js';
import { shardFiles, workspace, writeFiles } from '../support/workspace.js';

const POOL = [...PROMPTS, 'Route it.', 'Who is this for?', 'Topic?', 'Name the kind of request.'];
const ROWS = 60;
const TOTAL = ROWS * POOL.length;

let model, at, select, raced, served;
const run = (...args) => cliJson(args, at);
const names = ({ selected }) => selected.map(({ prompt }) => prompt);
const table = (name): any[] => parse(readFileSync(path.join(at.cwd, name)), { columns: true });

beforeAll(async () => {
  model = await testModel();
  const port = await freePort();
  served = await standing([
    'serve',
    '--port',
    `${port}`,
    '--ui-port',
    `${await freePort()}`,
    '--dir',
    workspace(),
  ]);
  const files = {
    ...ticketSweep([model], { rows: ROWS, task: { prompts: POOL } }),
    'pool.txt': POOL.join('\n'),
  };
  at = { cwd: workspace(files), env: { TEMPORAL_ADDRESS: `127.0.0.1:${port}` } };
  // With no tolerance, a race must agree with --exhaustive even on prompts that all but tie.
  select = [
    'select',
    'tickets.csv',
    '--model',
    model,
    '--prompts',
    'pool.txt',
    '-k',
    '2',
    '--tolerance',
    '0',
  ];
});

test('a cancelled race resumes as a race, and is read like any run', async () => {
  const first = startCli(select, at);
  await until('a round is stored', () => served.lines('shard').length > 0);
  const { run: id, state } = await run('cancel', 'select-tickets');
  await first.ended;
  raced = await run('resume', id);
  const used = raced.cells.computed + raced.cells.reused;
  // A quick race may end before the cancellation arrives.
  expect(['cancelled', 'completed']).toContain(state);
  expect(raced).toMatchObject({ run: id, raced: true, cells: { total: TOTAL } });
  expect(raced.cells.reused).toBeGreaterThanOrEqual(8 * POOL.length);
  expect(used).toBeLessThan(TOTAL);
  expect(await run('status', id)).toMatchObject({ state: 'completed', cells: { total: used, done: used } });

  const cells = await run('export', id, '--level', 'cells');
  expect(new Set(cells.map(({ row, prompt }) => `${row} ${prompt}`)).size).toBe(used);
  const prompts = await run('export', id);
  expect(prompts.map(({ prompt }) => prompt)).toEqual(raced.ranking.map(({ prompt }) => prompt));
  expect(readFileSync(raced.report, 'utf8')).toContain(raced.selected[0].context);
});

test('--exhaustive reuses the raced cells and agrees, and a sweep then computes nothing', async () => {
  const whole = await run(...select, '--exhaustive');
  const used = raced.cells.computed + raced.cells.reused;
  expect(whole.cells).toEqual({ total: TOTAL, computed: TOTAL - used, reused: used });
  expect(names(whole)).toEqual(names(raced));

  const shards = shardFiles(path.join(at.cwd, '.spellsweep'));
  const { cells, results } = await run('run', 'sweep.yaml');
  expect(cells).toEqual({ total: TOTAL, computed: 0, reused: TOTAL });
  expect(shardFiles(path.join(at.cwd, '.spellsweep'))).toEqual(shards);
  expect(names(whole)).toEqual(results[0].spell.selected.slice(0, 2).map((index) => POOL[index]));
  expect(results[0].selectors).toEqual(whole.comparison);
  const [perplexity] = await run('export', 'tickets', '--table', 'selectors');
  expect(perplexity).toMatchObject({ selector: 'perplexity', pmi_accuracy: expect.any(Number) });
});

test('predict labels a file from stored cells, and calibrates by the empty input', async () => {
  const rows = [...tickets(ROWS), { text: '', label: 'bug' }, { text: 'A new one.', label: 'unheard of' }];
  writeFiles(at.cwd, { 'all.csv': toCsv(rows) });
  const plain = await run('predict', 'all.csv', '--run', raced.run);
  expect(plain).toMatchObject({
    cells: { computed: 1, reused: ROWS },
    rows: { labelled: ROWS + 1, skipped: 1 },
  });
  const written = table('all.predicted.csv');
  expect(written.map(({ text, label }) => ({ text, label }))).toEqual(rows);
  expect(written[ROWS].prediction).toBe('');
  const cells = await run('export', 'tickets', '--level', 'cells');
  for (const cell of cells.filter(({ prompt }) => prompt === names(raced)[0])) {
    const own = written.find(({ text }) => text === cell.input);
    expect(own.prediction).toBe(cell.prediction);
    expect(Math.log(own.p_bug / own.p_billing)).toBeCloseTo(
      cell.label_logprobs[1] - cell.label_logprobs[0],
      6,
    );
  }

  // CC divides by the mean over three inputs, two of which can be rows of a file.
  writeFiles(at.cwd, { 'blank.csv': 'text\nN/A\n[MASK]\n' });
  const given = [
    'predict',
    'blank.csv',
    '--prompt',
    'Whose is it?',
    '--model',
    model,
    '--labels',
    LABELS.join(),
  ];
  const shares = async (calibration) => {
    await run(...given, '--calibrate', calibration, '--out', `${calibration}.csv`);
    return table(`${calibration}.csv`).map((row) => LABELS.map((label) => Number(row[`p_${label}`])));
  };
  const normal = (values) => values.map((value) => value / values.reduce((a, b) => a + b));
  const [[na, mask], [pmi], [cc]] = [await shares('none'), await shares('pmi'), await shares('cc')];
  const empty = normal(na.map((share, label) => share / pmi[label]));
  const expected = normal(na.map((share, label) => share / (empty[label] + share + mask[label])));
  expect(cc).toEqual(expected.map((share) => expect.closeTo(share, 3)));
  expect(pmi).not.toEqual(na);
});

test('predict keeps the weights and dtype that select ranked, and each --out gets its file', async () => {
  const folder = path.join(at.cwd, 'trained');
  cpSync(model, folder, { recursive: true });
  const ranked = await run(
    'select',
    'tickets.csv',
    '--model',
    folder,
    '--prompts',
    'pool.txt',
    '--examples',
    '2',
  );
  const predict = (out) => ['predict', 'tickets.csv', '--run', ranked.run, '--out', out];
  const [one, two] = await Promise.all([run(...predict('one.csv')), run(...predict('two.csv'))]);
  expect(one.run).not.toBe(two.run);
  expect(table('one.csv')).toEqual(table('two.csv'));
  const record = (id, name) =>
    JSON.parse(readFileSync(path.join(path.dirname(ranked.report), '..', id, name), 'utf8'));
  const [{ revision, dtype }] = record(ranked.run, 'pins.json').pins;
  expect(record(one.run, 'spec.json').models).toMatchObject([{ revision, dtype }]);

  appendFileSync(path.join(folder, 'config.json'), ' ');
  expect(await cli(predict('three.csv'), at)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/has changed since select ranked/),
  });
  const unwritable = await cli(predict('tickets.csv/four.csv'), at);
  expect(unwritable).toMatchObject({ code: 2, stderr: expect.stringMatching(/Can't write/) });
  expect(unwritable.stderr).not.toMatch(/Run predict-/);
});

test('without labels the context ends with the prompt, and mistakes name their flags', async () => {
  writeFiles(at.cwd, {
    'bare.csv': `body\n${tickets(5)
      .map(({ text }) => text)
      .join('\n')}`,
  });
  const bare = ['select', 'bare.csv', '--model', model, '--prompts', 'pool.txt'];
  const { selected, comparison, report } = await run(...bare, '--text', 'body', '--exhaustive');
  expect(selected.map(({ context }) => context)).toEqual(selected.map(({ prompt }) => `{input}\n${prompt}`));
  expect(comparison).toBeNull();
  expect(readFileSync(report, 'utf8').split('<script')[0]).not.toMatch(/NaN|undefined/);

  const mistakes: [string[], RegExp][] = [
    [bare, /no column "text".*--text/],
    [[...bare, '--text', 'body', '--by', 'ge'], /--by ge needs labels/],
    [
      ['schedule', 'create', 'sweep.yaml', '--name', 'n', '--cron', '0 3 * * *', '--baseline', raced.run],
      /was a race/,
    ],
    [['predict', 'bare.csv'], /Run select with --labels/],
    [['predict', 'tickets.csv', '--run', raced.run, '--out', './tickets.csv'], /is the file to be labelled/],
  ];
  for (const [args, message] of mistakes)
    expect(await cli(args, at)).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
});
