// An adapter and an encoder-decoder through the commands.
import { appendFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { cli, cliJson } from '../support/cli.js';
import { filesIn } from '../support/hub.js';
import { tickets, toCsv } from '../support/tickets.js';
import { testAdapter, testEncoderDecoder } from '../support/tools.js';
import { shardFiles, workspace, writeFiles } from '../support/workspace.js';

const t5 = await testEncoderDecoder('t5');
const prompts = ['What is it about?', 'Which team is it for?', 'Name the topic.', 'Sort this.'];
const cwd = workspace({
  'tickets.csv': toCsv(tickets(8)),
  'prompts.txt': prompts.join('\n'),
  'sweep.yaml': {
    models: ['./lora', { id: t5, name: 't5' }],
    tasks: [{ name: 'tickets', data: { file: 'tickets.csv' }, prompts }],
  },
});
const lora = filesIn(await testAdapter('lora'));
const settings = { ...JSON.parse(String(lora['adapter_config.json'])), base_model_name_or_path: 'base' };
writeFiles(path.join(cwd, 'base'), filesIn(await testAdapter('base')));
writeFiles(path.join(cwd, 'lora'), { ...lora, 'adapter_config.json': settings });

const options = { cwd, env: { SPELLSWEEP_STORE: path.join(cwd, 'store') } };
const select = ['select', 'tickets.csv', '--prompts', 'prompts.txt', '--model', t5];

test('select refuses perplexity before it scores anything', async () => {
  for (const flags of [[], ['--exhaustive']]) {
    const { code, stderr } = await cli([...select, ...flags], options);
    expect(stderr).toMatch(/^error: .* gives no perplexity.*These work: mi_a, /m);
    expect(code).toBe(2);
  }
  expect(shardFiles(options.env.SPELLSWEEP_STORE)).toEqual([]);
});

test('a run reports both models, and plan notices a changed base', async () => {
  const planned = await cliJson(['plan', 'sweep.yaml'], options);
  expect(planned.tasks[1].tokens).toBeGreaterThan(1.2 * planned.tasks[0].tokens);

  const { results } = await cliJson(['run', 'sweep.yaml'], options);
  expect(results.map(({ prompts: [{ perplexity, accuracy }] }) => [perplexity, accuracy])).toEqual([
    [expect.any(Number), expect.any(Number)],
    [null, expect.any(Number)],
  ]);
  expect((await cliJson(['plan', 'sweep.yaml'], options)).cells.missing).toBe(0);
  appendFileSync(path.join(cwd, 'base/config.json'), '\n');
  const { tasks } = await cliJson(['plan', 'sweep.yaml'], options);
  expect(tasks.map(({ cells }) => cells.missing)).toEqual([32, 0]);
});

test('a raced selector and predict work without perplexity', async () => {
  const selection = await cliJson([...select, '--by', 'mdl_m'], options);
  expect(selection).toMatchObject({ raced: true, selected: Array(3).fill({ perplexity: null }) });
  expect((await cliJson(['predict', 'tickets.csv'], options)).rows.labelled).toBe(8);
});
