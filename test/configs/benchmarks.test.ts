import { readFileSync } from 'node:fs';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { loadConfig } from '../../lib/config/load.js';
import { readWrittenPrompts } from '../../lib/config/prompt-file.js';
import { goldAnswer } from '../../lib/datasets/sample.js';
import { packagePath } from '../../lib/paths.js';
import { cellPrompt } from '../../lib/prompts/cell-prompt.js';
import { render } from '../../lib/prompts/render.js';
import { layOut } from '../../lib/scoring/layout.js';
import { taskFrame } from '../../runs/spec/cells.js';
import { takeSnapshot } from '../../runs/start/snapshot.js';
import { hubFile, listing, serve, treeAddress } from '../lib/datasets/server.js';
import { fixture, jsonLines, newFolder, save } from '../lib/datasets/support.js';

// The rows are model-written and model-labelled. The customary texts follow lm-evaluation-harness 0.4.13.
const ARC = {
  file: 'arc.parquet',
  splits: ['test', 'train'],
  golds: ['heat', '1', '4', 'O'],
  context: 'Question: What melts ice?\nAnswer:',
  answers: ['shade', 'heat', 'frost'],
  copy: [
    { question: 'Sky?', choices: ['red', 'blue'], answer: 1 },
    { question: 'Snow?', choices: ['white', 'pink', 'pink'], answer: 0 },
  ],
  copyGolds: ['blue', 'white'],
};
const BENCHMARKS = [
  { name: 'arc_easy', folder: 'allenai/ai2_arc/resolve/main/ARC-Easy', ...ARC },
  { name: 'arc_challenge', folder: 'allenai/ai2_arc/resolve/main/ARC-Challenge', ...ARC },
  {
    name: 'piqa',
    folder: 'lighteval/piqa/resolve/main/plain_text',
    file: 'piqa.parquet',
    splits: ['validation', 'train'],
    golds: ['Use a towel.', 'use scissors.'],
    context: 'Question: How do I dry a cup?\nAnswer:',
    answers: ['Use a hose.', 'Use a towel.'],
    copy: [{ goal: 'To sweep,', sol1: 'use a fork.', sol2: 'use a broom.', label: 1 }],
    copyGolds: ['use a broom.'],
  },
  {
    name: 'boolq',
    folder: 'aps/super_glue/resolve/main/boolq',
    file: 'boolq.parquet',
    splits: ['validation', 'train'],
    golds: ['yes', 'no'],
    context: 'Owl -- Most owls hunt after dark.\nQuestion: do owls hunt at night?\nAnswer:',
    answers: ['no', 'yes'],
    copy: [
      { passage: 'Ice is cold.', question: 'is ice hot', answer: false },
      { passage: 'Ice is cold.', question: 'is ice cold', answer: true },
    ],
    copyGolds: ['no', 'yes'],
  },
  {
    name: 'rte',
    folder: 'nyu-mll/glue/resolve/main/rte',
    file: 'rte.parquet',
    splits: ['validation', 'train'],
    golds: ['False', 'True'],
    context: 'The mill shut in May.\nQuestion: The mill is open. True or False?\nAnswer:',
    answers: ['True', 'False'],
    copy: [
      { premise: 'Ann ran.', hypothesis: 'Ann moved.', label: 'entailment' },
      { premise: 'Ann ran.', hypothesis: 'Ann won.', label: 'not_entailment' },
    ],
    copyGolds: ['True', 'False'],
  },
  {
    name: 'mmlu',
    folder: 'cais/mmlu/resolve/main/all',
    file: 'mmlu.parquet',
    splits: ['test', 'dev'],
    golds: ['Neon', '2', 'O'],
    context: 'Which is a gas?\nA. Iron\nB. Salt\nC. Sand\nD. Neon\nAnswer:',
    answers: ['A', 'B', 'C', 'D'],
    copy: [{ question: 'Sky?', options: ['red', 'grey', 'blue', 'pink'], answer: 'C' }],
    copyGolds: ['blue'],
  },
];

/** A task's gold answers in the file's order, and each prompt's texts on its first row. */
async function load(task) {
  const config = await loadConfig({ models: ['gpt2'], tasks: [task] });
  const { spec, blobs } = await takeSnapshot(config);
  const [own] = spec.tasks;
  const sample: any = blobs.get(own.sample);
  const rows = sample.rows.toSorted((a, b) => a.row - b.row);
  const prompts = blobs.get(own.prompts) as any[];
  return {
    golds: rows.map((row) => goldAnswer(row, sample.labels)),
    rendered: prompts.map((prompt) => render(taskFrame(own, sample), cellPrompt(prompt), rows[0])),
  };
}

let hub: Awaited<ReturnType<typeof serve>>;
beforeEach(async () => {
  hub = await serve();
  for (const name of Object.keys(process.env)) {
    if (/^(HF_|HUGGING_FACE_)|_proxy$/i.test(name)) vi.stubEnv(name, undefined);
  }
  vi.stubEnv('HF_ENDPOINT', hub.url).stubEnv('HF_HOME', newFolder()).stubEnv('SPELLSWEEP_CACHE', newFolder());
});
afterEach(() => vi.unstubAllEnvs());

describe.each(BENCHMARKS)('$name', ({ name, folder, file, splits, golds, ...expected }) => {
  const publish = (split) => {
    const address = `/datasets/${folder}/${split}-00000-of-00001.parquet`;
    hub.routes[address] = hubFile(readFileSync(fixture(file)));
    const [repo, config] = folder.split('/resolve/main/');
    hub.routes[treeAddress(repo)] = listing([`${config}/${split}-00000-of-00001.parquet`]);
  };
  const loadFixture = () => load({ extends: name, data: { file: fixture(file) } });

  test("reads the Hub's layout, and the demonstrations' split only for shots", async () => {
    publish(splits[0]);
    expect((await load(name)).golds).toEqual(golds);
    expect(hub.tokens).toHaveLength(4);
    publish(splits[1]);
    expect((await load({ extends: name, shots: 1 })).rendered[0].demonstrations).toHaveLength(1);
    expect(hub.tokens).toHaveLength(8);
  });

  test("reads a user's copy, in the Hub's layout or a plain one, and downloads nothing", async () => {
    expect((await loadFixture()).golds).toEqual(golds);
    const data = { file: save('copy.jsonl', jsonLines(expected.copy)) };
    expect((await load({ extends: name, data })).golds).toEqual(expected.copyGolds);
    await load({ extends: name, data: { file: fixture(file) }, shots: 1 });
    expect(hub.tokens).toEqual([]);
  });

  test('starts with the customary template', async () => {
    const [first] = (await loadFixture()).rendered;
    expect(layOut(first, undefined).labelled).toEqual(
      expected.answers.map((text) => `${expected.context} ${text}`),
    );
  });

  test('has 24 templates that give different texts', async () => {
    const { rendered } = await loadFixture();
    expect(rendered).toHaveLength(24);
    expect(new Set(rendered.map(({ context }) => context)).size).toBe(24);
  });
});

describe.each([
  { pool: 'arc', fields: ['question'], answerSets: 2 },
  { pool: 'piqa', fields: ['goal'], answerSets: 2 },
  { pool: 'mmlu', fields: ['question'], answerSets: 2 },
  { pool: 'boolq', fields: ['passage', 'question'], answerSets: 8 },
  { pool: 'rte', fields: ['premise', 'hypothesis'], answerSets: 13 },
])('the pool $pool', async ({ pool, fields, answerSets }) => {
  const prompts: any[] = (await readWrittenPrompts(packagePath('configs', 'prompts', `${pool}.yaml`))).value;

  test('says who wrote each template', () => {
    const [first, ...others] = prompts.map(({ generator }) => generator);
    expect(first).toBe('lm-evaluation-harness');
    expect(others).toEqual(Array(23).fill('model-written'));
  });

  test('shows each field once, and the options wherever letters are scored', () => {
    for (const { template, answers } of prompts) {
      for (const field of fields) expect(template.split(`{${field}}`), template).toHaveLength(2);
      if (answers === 'letters') expect(template).toContain('{options}');
    }
  });

  test('varies in order, separators, case and what is scored', () => {
    for (const format of [/^\{/, /^[^{\n]+\.\n/, /\n\n/, /^[^\n]+$/, /[A-Z]{4,}:/, /^[a-z]+:/m]) {
      expect(
        prompts.some(({ template }) => format.test(template)),
        String(format),
      ).toBe(true);
    }
    const scored = prompts.map(({ labels, answers }) => answers ?? labels?.map(({ word }) => word).join());
    expect(new Set(scored).size).toBeGreaterThanOrEqual(answerSets);
  });
});

test('benchmarks.yaml runs them all', async () => {
  const { tasks } = await loadConfig(packagePath('configs', 'benchmarks.yaml'));
  expect(tasks.map(({ name }) => name)).toEqual(BENCHMARKS.map(({ name }) => name));
});
