// The shortest way through the commands for each kind of model, on one fleet. Other files have the rest.
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { readPromptFile } from '../../lib/config/prompt-file.js';
import { sumOf } from '../../lib/lists.js';
import { cli, cliJson } from '../support/cli.js';
import { testTranslator } from '../support/generators.js';
import { startModelServer } from '../support/model-server.js';
import { classificationSides, classificationTexts, startReference } from '../support/reference.js';
import { freePort, standing } from '../support/standing.js';
import { LABELS, PROMPTS, tickets, ticketSweep } from '../support/tickets.js';
import { testAdapter, testEncoderDecoder } from '../support/tools.js';
import { workspace, writeFiles } from '../support/workspace.js';

const ROWS = tickets(3);
const TASK = [ROWS.map(({ text }) => text), PROMPTS, LABELS] as const;
const cwd = workspace();
let options, reference, server, adapter, t5, results;

beforeAll(async () => {
  const ports = [await freePort(), await freePort()].map(String);
  options = { cwd, env: { TEMPORAL_ADDRESS: `127.0.0.1:${ports[0]}` } };
  [adapter, t5, reference] = await Promise.all([
    testAdapter('lora'),
    testEncoderDecoder('t5'),
    startReference(),
    standing(['serve', '--port', ports[0], '--ui-port', ports[1], '--dir', workspace()]),
  ]);
  server = await startModelServer({
    style: 'sglang',
    models: [{ id: 'base' }, { id: 'tuned', root: adapter, parent: 'base' }],
    logprobsOf: (tokens, applied) => tokens.slice(1).map((token) => -token / (applied ? 100 : 200)),
  });
  const models = [adapter, t5, { id: adapter, endpoint: server.endpoint, name: 'served' }];
  writeFiles(cwd, ticketSweep(models, { rows: ROWS.length }));
  ({ results } = await cliJson(['run', 'sweep.yaml'], options));
});
afterAll(async () => {
  reference.stop();
  await server.stop();
});

/** Compares each prompt's score with the mean of the gold labels' in `cells`. */
function expectScores(name, cells) {
  const goldOf = (row, prompt) =>
    cells[row * PROMPTS.length + prompt].labels[LABELS.indexOf(ROWS[row].label)];
  const means = PROMPTS.map(
    (_, prompt) => sumOf([...ROWS.keys()], (row) => goldOf(row, prompt)) / ROWS.length,
  );
  const { prompts } = results.find(({ model }) => model === name);
  expect(prompts.map(({ score }) => score)).toEqual(means.map((mean) => expect.closeTo(mean, 3)));
}

test('an adapter scores as its merged model does', async () => {
  expectScores(
    adapter,
    await reference.score(await testAdapter('lora-merged'), classificationTexts(...TASK)),
  );
});

test('an encoder-decoder scores each label as a training target', async () => {
  expectScores(t5, await reference.score(t5, classificationSides(...TASK)));
});

test("a served adapter gets its own scores, and not its base's", () => {
  // Its tokens are bytes. A letter's id is its code less 32, and a space's is 221.
  const labels = LABELS.map((label) => -(221 + sumOf([...Buffer.from(label)], (code) => code - 32)) / 100);
  expectScores('served', Array(ROWS.length * PROMPTS.length).fill({ labels }));
});

test('expand backtranslates with an NLLB model, and replaces no file unasked', async () => {
  writeFiles(cwd, { 'seeds.txt': 'Is it new?\n' });
  const args = ['expand', 'seeds.txt', '--no-paraphraser', '--translator', await testTranslator()];
  const { code, stdout, stderr } = await cli([...args, '--pivots', 'deu,fra'], options);
  expect(code, stderr).toBe(0);
  expect(stderr).toContain('4 of 4 generations');
  expect(stdout).toMatch(/backtranslations +2\n[^]*Wrote seeds-pool\.yaml/);
  const pool = await readPromptFile(path.join(cwd, 'seeds-pool.yaml'));
  expect(pool.map(({ text }) => text)).toEqual(['Is it new?', 'Is this new?', 'Is that new?']);

  expect(await cli(args, options)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('seeds-pool.yaml exists'),
  });
});
