import { expect, test } from 'vitest';
import { scoreCells } from '../../lib/backends/tokens/score-cells.js';
import { range } from '../../lib/lists.js';
import { answersInCell } from '../../lib/scoring/grid.js';
import { sharedEngine } from '../support/engine.js';
import { expectGridToMatch } from '../support/reference.js';

const { load, plain } = sharedEngine();

// Model-written.
const ROWS = [
  { question: 'What colour is a clear sky?', options: ['red', 'a pale blue', 'green'] },
  { question: 'Which one is a mammal?', options: ['the whale', 'the shark'] },
  { question: 'What melts ice?', options: ['heat', 'cold', 'darkness', 'a loud noise'] },
];
const examples = ROWS.map(({ question, options }) => ({ input: '', fields: { question }, options }));
const frame = { kind: 'choice' as const, maxInputTokens: 200 };

test('options and letters after a demonstration score as whole texts do', async () => {
  const prompts = [
    { template: 'Question: {question}\nAnswer:' },
    { template: 'Choose.\n{question}\n{options}\nAnswer:', answers: 'letters' as const },
  ];
  const demonstrations = [
    { input: '', fields: { question: 'Is fire hot?' }, options: ['no', 'yes'], gold: 1, label: 'yes' },
  ];
  const { grid } = await scoreCells(await load('tiny'), {
    frame: { ...frame, demonstrations },
    examples,
    prompts,
  });
  const texts = ROWS.flatMap(({ question, options }) => {
    const letters = [...'ABCD'].slice(0, options.length);
    const lines = options.map((option, index) => `${letters[index]}. ${option}`).join('\n');
    return [
      [`Question: Is fire hot?\nAnswer: yes\n\nQuestion: ${question}\nAnswer:`, options],
      [`Choose.\nIs fire hot?\nA. no\nB. yes\nAnswer: B\n\nChoose.\n${question}\n${lines}\nAnswer:`, letters],
    ].map(([context, answers]: any) => ({
      context,
      labelled: answers.map((answer) => `${context} ${answer}`),
    }));
  });
  expectGridToMatch(grid, await plain('tiny', texts));
  expect(range(6).map((cell) => answersInCell(grid, cell))).toEqual([3, 3, 2, 2, 4, 4]);
});

test('an instruction is computed once for all rows, and a question once for all its options', async () => {
  const model = await load('tiny');
  const tokensOf = async (template, rows = examples) =>
    (await scoreCells(model, { frame, examples: rows, prompts: [{ template }] })).tokens;
  expect(
    (await tokensOf(`Read${' this'.repeat(50)}\n{question}`)) - (await tokensOf('Read\n{question}')),
  ).toBe(50);
  const longer = examples.map((example) => ({
    ...example,
    fields: { question: example.fields.question + ' now'.repeat(10) },
  }));
  expect((await tokensOf('{question}', longer)) - (await tokensOf('{question}'))).toBe(30);
});

test('truncation cuts the longest field first, and never an option', async () => {
  const many = (word, count) => Array(count).fill(word).join(' ');
  const options = [many('no', 30), 'yes'];
  const sizes = [
    [30, 4],
    [30, 14],
    [10, 10],
  ];
  const rows = sizes.map(([a, b]) => ({
    input: '',
    fields: { passage: many('one', a), claim: many('two', b) },
    options,
  }));
  const prompts = [{ template: '{passage}|{claim}|{choices}' }];
  const { grid } = await scoreCells(await load('tiny'), {
    frame: { ...frame, maxInputTokens: 20 },
    examples: rows,
    prompts,
  });
  const texts = [
    [16, 4],
    [10, 10],
    [10, 10],
  ].map(([a, b]) => {
    const context = `${many('one', a)}|${many('two', b)}|${options.join(', ')}`;
    return { context, labelled: options.map((option) => `${context} ${option}`) };
  });
  expectGridToMatch(grid, await plain('tiny', texts));
  expect([...grid.inputTruncated]).toEqual([1, 1, 0]);
});
