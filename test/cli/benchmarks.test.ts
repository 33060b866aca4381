import { readFileSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'csv-parse/sync';
import { beforeAll, expect, test } from 'vitest';
import { readSummary } from '../../client/results.js';
import { distinct, range } from '../../lib/lists.js';
import { cli, cliJson } from '../support/cli.js';
import { startReference } from '../support/reference.js';
import { testModel } from '../support/tools.js';
import { workspace } from '../support/workspace.js';

// Model-written and model-labelled.
const QUIZ = range(9).map((index) => {
  const choices = ['a fish', 'stone', 'the morning light', 'seven'].slice(0, 2 + (index % 3));
  return { question: `What is thing number ${index}?`, choices, answer: index % choices.length };
});
const LETTERS = '{question}\n{options}\nAnswer:';
const PROMPTS = [
  { template: 'Question: {question}\nAnswer:' },
  { template: LETTERS },
  { template: LETTERS, answers: 'letters' },
];

let cwd, models, printed, summary;
beforeAll(async () => {
  models = [await testModel(), await testModel('other')];
  const data = { file: 'quiz.jsonl', fields: ['question'], options: 'choices', label: 'answer' };
  cwd = workspace({
    'quiz.jsonl': QUIZ.map((row) => JSON.stringify(row)).join('\n'),
    'sweep.yaml': {
      name: 'quiz',
      models,
      tasks: [{ name: 'quiz', kind: 'choice', data, prompts: PROMPTS, examples: 6, seed: [0, 1] }],
    },
  });
  printed = await cli(['run', 'sweep.yaml'], { cwd });
  summary = await readSummary('quiz', { store: path.join(cwd, '.spellsweep') });
});

test('each model and seed has a result, with the accuracies of plain forward passes', async () => {
  expect(summary.results.map(({ model, seed }) => [model, seed])).toEqual(
    models.flatMap((model) => [
      [model, 0],
      [model, 1],
    ]),
  );
  const cells = await cliJson(['export', 'quiz', '--level', 'cells'], { cwd });
  const own = cells.filter(
    ({ model, seed, prompt }) => model === models[1] && seed === 1 && prompt === PROMPTS[0].template,
  );
  const rows = own.map(({ row }) => QUIZ[row - 1]);
  const reference = await startReference();
  const texts = rows.map(({ question, choices }) => {
    const context = `Question: ${question}\nAnswer:`;
    return { context, labelled: choices.map((choice) => `${context} ${choice}`) };
  });
  const plain = await reference.score(models[1], texts).finally(reference.stop);
  expect(own).toMatchObject(
    plain.map(({ labels }, index) => ({
      run: summary.run,
      revision: summary.results[3].revision,
      labels: rows[index].choices,
      label_logprobs: labels.map((score) => expect.closeTo(score, 3)),
    })),
  );
  const accuracyBy = (length) =>
    rows.filter(({ choices, answer }, index) => {
      const scores = plain[index].labels.map((score, option) => score / length(choices[option]));
      return scores.indexOf(Math.max(...scores)) === answer;
    }).length / 6;
  expect(summary.results[3].prompts[0]).toMatchObject({
    accuracy: accuracyBy(() => 1),
    accuracyNorm: accuracyBy(({ length }) => length),
  });
});

test('the terminal gives the spread over prompts and seeds, and which model wins', () => {
  expect(printed.code).toBe(0);
  expect(printed.stdout).toMatch(/first prompt, and its spread.*over seeds.*each model beats the other/s);
});

test('compare pairs the results of each seed, and tells letters from texts', async () => {
  const { results } = await cliJson(
    ['compare', 'quiz', 'quiz', '--pair', `${models[0]}=${models[1]}`, '--max-drop', '1'],
    { cwd },
  );
  expect(results.map(({ seed, examples, prompts }) => [seed, examples, prompts.length])).toEqual([
    [0, 6, 3],
    [1, 6, 3],
  ]);
  expect(results[1].accuracy.run).toBeCloseTo(summary.results[3].averageAccuracy, 12);
});

test('select and predict take fields and options, and export takes several runs', async () => {
  const flags = [
    '--model',
    models[0],
    '--fields',
    'question',
    '--options',
    'choices',
    '--label',
    'answer',
    '--template',
    LETTERS,
  ];
  const refused = await cli(['select', 'quiz.jsonl', ...flags, '--calibrate', 'cbm'], { cwd });
  expect([refused.code, refused.stderr]).toEqual([
    2,
    expect.stringContaining('needs answers that are classes'),
  ]);
  const lettered = [
    ...flags,
    '--template',
    `Pick one.\n${LETTERS}`,
    '--answers',
    'letters',
    '--calibrate',
    'cc',
    '-k',
    '1',
  ];
  const selected = await cliJson(['select', 'quiz.jsonl', ...lettered], { cwd });
  expect(selected.selected[0].context).toMatch(/\{question\}\nA\. \{option 1\}\nB\. /);

  const predicted = await cliJson(['predict', 'quiz.jsonl', '--calibrate', 'none', '--out', 'out.csv'], {
    cwd,
  });
  const cells = await cliJson(['export', predicted.run, '--level', 'cells'], { cwd });
  const rows = parse<any>(readFileSync(path.join(cwd, 'out.csv')), { columns: true });
  expect(rows).toMatchObject(
    cells.map(({ prediction }, index) => ({
      prediction_letter: prediction,
      prediction: QUIZ[index].choices['ABCD'.indexOf(prediction)],
    })),
  );
  expect([Number(rows[0].p_A) + Number(rows[0].p_B), rows[0].p_C]).toEqual([expect.closeTo(1, 9), '']);

  const both = await cliJson(['export', 'quiz', selected.run], { cwd });
  expect(distinct(both.map(({ run, seed }) => `${run} ${seed}`))).toEqual([
    `${summary.run} 0`,
    `${summary.run} 1`,
    `${selected.run} 0`,
  ]);
  // A run of predict has no table of a sweep's data.
  const again = await cliJson(['run', 'sweep.yaml'], { cwd });
  const table = await cliJson(['export', summary.run, predicted.run, again.run, '--table', 'data'], { cwd });
  expect(table.map(({ run }) => run)).toEqual([summary.run, again.run].flatMap((run) => Array(4).fill(run)));
});
