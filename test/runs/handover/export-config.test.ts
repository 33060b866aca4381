import { createHash } from 'node:crypto';
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { loadConfig } from '../../../lib/config/load.js';
import { seriesNames, trainingStep } from '../../../lib/config/series.js';
import { exportConfig } from '../../../runs/handover/export-config.js';
import { prepareSweep } from '../../../runs/start/snapshot.js';
import { tickets, toCsv } from '../../support/tickets.js';
import { workspace } from '../../support/workspace.js';
import { begin, pinOf } from '../cleanup/stored-sweep.js';

const lines = (rows) => rows.map((row) => JSON.stringify(row)).join('\n');
const FILES = {
  // Repeats, and rows without a label.
  'tickets.csv': toCsv([...tickets(20), ...tickets(6), { text: 'No label.', label: '' }]),
  'words.tsv': 'eng\tfra\tdeu\ndog\tchien\tHund\ncat\tchat\t\nno\tnon\tnein\n',
  'quiz.jsonl': lines(
    [1, 2, 3, 4].map((n) => ({
      question: `Is ${n} _?`,
      choices: ['0', '1', ' 1'],
      answer: n % 2,
      subject: `s${n % 2}`,
      text: `t${n}`,
    })),
  ),
  'books.jsonl': lines([{ text: 'Short. ' }, { text: 'A long one. '.repeat(99) }]),
  'pairs.jsonl': lines(['a', 'b'].map((sentence, label) => ({ premise: sentence, hypothesis: '', label }))),
};
const quiz = { file: 'quiz.jsonl', fields: ['question'], options: 'choices', label: 'answer', firstClass: 0 };
const TASKS = [
  {
    name: 'Tickets',
    data: { file: 'tickets.csv' },
    labels: { sales: 'yes', bug: '007', billing: 'no: "x"' },
    seed: [3, 4],
    shots: 2,
    examples: 9,
    maxInputTokens: 50,
    separator: '\n',
    prompts: [
      { text: 'A?', step: 0 },
      { text: ' B:\n', parent: 'A?', step: 1, noisy: true },
      { template: '{input} {choices}', labels: { bug: 'b', sales: 's', billing: 'm' } },
    ],
  },
  {
    name: 'tickets',
    data: { file: 'tickets.csv', unlabelled: true },
    prompts: ['What?'],
    chat: true,
    system: 'true',
  },
  {
    extends: 'translation',
    data: { file: 'words.tsv' },
    languages: ['fra', 'deu'],
    prompts: ['{Word} in {language}:'],
  },
  { extends: 'rte', data: { file: 'pairs.jsonl' }, startToken: false },
  {
    name: '问题',
    kind: 'choice',
    data: { ...quiz, text: 'text', group: 'subject' },
    shots: 1,
    prompts: ['Pick.', { template: '{options}', answers: 'letters' }],
  },
  {
    name: 'gaps',
    kind: 'choice',
    data: quiz,
    answer: 'is {question}',
    prompts: [{ template: 'The {option}' }],
    perplexity: false,
  },
  {
    name: 'sums',
    kind: 'completion',
    data: { file: 'quiz.jsonl', fields: ['question'], label: 'subject' },
    prompts: [{ template: 'Q: {question}' }],
  },
  { name: 'books', kind: 'text', data: { file: 'books.jsonl' } },
];

const cwd = workspace({
  ...FILES,
  'sweep.json': JSON.stringify({
    store: 'store',
    familySize: 3,
    models: [{ id: 'lab/m', revisions: ['step1', 'step20'], pool: 'a100' }],
    tasks: TASKS,
  }),
});
const run = await begin(path.join(cwd, 'sweep.json'));
const commits = ['a', 'b'].map((digit) => digit.repeat(40));
await run.savePins(commits.map((revision) => ({ ...pinOf('lab/m'), revision, dtype: 'bfloat16' })));
const exported = await exportConfig(run, path.join(cwd, 'first'));
const folder = path.join(workspace(), 'moved');
renameSync(path.dirname(exported.config), folder);
const config = path.join(folder, 'sweep.yaml');

test('the folder, moved and read into an empty store, gives every kind of task the same samples, prompts and settings', async () => {
  const { spec, store } = await prepareSweep(config, { store: path.join(workspace(), 'store') });
  const settings = ({ tasks }) =>
    JSON.parse(JSON.stringify(tasks.map((task) => ({ ...task, files: undefined, written: undefined }))));
  expect([settings(spec), spec.familySize, exported.warnings]).toEqual([settings(run.spec), 3, []]);
  const [pack] = spec.tasks.at(-1).packs;
  expect(await store.getBlob(pack)).toEqual(await run.store.getBlob(pack));
});

test('its models are pinned, and are still one training', async () => {
  const { models } = await loadConfig(config);
  expect(models).toMatchObject(
    commits.map((revision) => ({ id: 'lab/m', revision, dtype: 'bfloat16', pool: 'default' })),
  );
  expect([models.map((model) => trainingStep(model)), [...seriesNames(models).values()]]).toEqual([
    [1, 20],
    ['lab/m@step*', 'lab/m@step*'],
  ]);
});

test('a run records the SHA-256 of each data file', () => {
  const sha256 = createHash('sha256').update(FILES['tickets.csv']).digest('hex');
  expect(run.spec.tasks[0].files).toEqual([{ file: 'tickets.csv', sha256 }]);
});

test('a folder of other files is refused, and an earlier export is replaced', async () => {
  await expect(exportConfig(run, cwd)).rejects.toThrow('holds other files');
  expect((await exportConfig(run, folder)).config).toBe(config);
});

test.each([
  ['shots: 2', 'shots: 3', 'has 2 shots'],
  ['- 4', '- 5', 'has no sample for the seed 5'],
  ['"007"', 'other', 'has the labels'],
  ['samples/tickets.json', 'sweep.yaml', 'is not the JSON'],
])('a frozen task with %s changed to %s is refused', async (written, changed, message) => {
  const file = path.join(folder, 'changed.yaml');
  writeFileSync(file, readFileSync(config, 'utf8').replace(written, changed));
  await expect(prepareSweep(file, { store: path.join(folder, 'store') })).rejects.toThrow(message);
});
