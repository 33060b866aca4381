// Every kind of model in one run, each against a plain computation.
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { cli, cliJson } from '../support/cli.js';
import { filesIn } from '../support/hub.js';
import { startLlamaServer } from '../support/llama-server.js';
import { classificationSides, classificationTexts, startReference } from '../support/reference.js';
import { adapterFor, testAdapter } from '../support/tools.js';
import { workspace, writeFiles } from '../support/workspace.js';

const [GPT2, T5] = ['distilbert/distilgpt2', 'google/flan-t5-small'];
const INPUTS = ['A dull film.', 'Shares rose.'];
const PROMPTS = ['Topic?', 'What is it?'];
const LABELS = ['art', 'money'];
const CHECKPOINTS = { 20: 'base', 100: 'lora-merged', 1000: 'dora-merged' };

test('checkpoints, an adapter, two dtypes, an encoder-decoder and a served model score as they do plainly', async () => {
  const [reference, server, lora] = [
    await startReference(),
    await startLlamaServer(),
    await adapterFor(GPT2),
  ];
  onTestFinished(reference.stop);
  onTestFinished(server.stop);
  const cwd = workspace({
    'rows.csv': `text,label\n${INPUTS.map((text, row) => `${text},${LABELS[row]}\n`).join('')}`,
    'sweep.yaml': {
      models: [
        './train/checkpoint-*',
        { id: lora.adapter, name: 'lora' },
        GPT2,
        { id: GPT2, dtype: 'float16', name: 'half' },
        T5,
        { id: server.model, endpoint: server.endpoint, name: 'served' },
      ],
      tasks: [{ name: 'topic', data: { file: 'rows.csv' }, labels: LABELS, prompts: PROMPTS }],
    },
  });
  const checkpoints = Object.keys(CHECKPOINTS).map((step) => `./train/checkpoint-${step}`);
  for (const [index, name] of Object.values(CHECKPOINTS).entries())
    writeFiles(path.join(cwd, checkpoints[index]), filesIn(await testAdapter(name)));
  // Each result's name, the model that is computed plainly in float32, and how far the two may differ.
  const expected: [string, string, number][] = [
    ...checkpoints.map((name): [string, string, number] => [name, path.join(cwd, name), 1e-3]),
    ['lora', lora.merged, 1e-3],
    [GPT2, GPT2, 1e-3],
    ['half', GPT2, 0.1],
    [T5, T5, 1e-3],
    ['served', server.model, 0.01],
  ];

  const { run, results } = await cliJson(['run', 'sweep.yaml'], { cwd });
  expect(results.map(({ model }) => model)).toEqual(expected.map(([name]) => name));
  const cells = JSON.parse(
    (await cli(['export', run, '--level', 'cells', '--format', 'json'], { cwd })).stdout,
  );
  const cellsOf = (name) =>
    INPUTS.flatMap((input) =>
      PROMPTS.map((prompt) =>
        cells.find((own) => own.model === name && own.input === input && own.prompt === prompt),
      ),
    );
  for (const [name, plain, tolerance] of expected) {
    const texts = (name === T5 ? classificationSides : classificationTexts)(INPUTS, PROMPTS, LABELS);
    const differences = (await reference.score(plain, texts)).flatMap(({ perplexity, labels }, cell) => {
      const own = cellsOf(name)[cell];
      expect(own.perplexity === null).toBe(name === T5);
      const scores = labels.map((score, label) => own.label_logprobs[label] - score);
      return name === T5 ? scores : [...scores, Math.log(own.perplexity / perplexity)];
    });
    const worst = Math.max(...differences.map(Math.abs));
    console.error(`${name}: ${worst.toExponential(1)}`);
    expect(worst, name).toBeLessThan(tolerance);
  }
  // No result has another's cells.
  expect(new Set(expected.map(([name]) => cellsOf(name)[0].label_logprobs[0])).size).toBe(expected.length);
});
