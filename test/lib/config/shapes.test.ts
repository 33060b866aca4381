import { expect, test } from 'vitest';
import { loadConfig } from '../../../lib/config/load.js';

const tasksOf = async (tasks, top = {}, flags = {}) =>
  (await loadConfig({ models: ['gpt2'], tasks, ...top }, flags)).tasks;
const TEXT = { name: 'valid', kind: 'text', data: { file: 'valid.jsonl' } };
const CHOICE = {
  name: 'gaps',
  kind: 'choice',
  data: { file: 'gaps.jsonl', fields: ['start', 'end'], options: 'options' },
};

test("the harness's tasks and documents have all their rows, and its own seed, unless a size is set", async () => {
  const tasks = [{ lmEval: 'piqa' }, TEXT, 'antonyms'];
  const sizes = async (top?, flags?) => (await tasksOf(tasks, top, flags)).map(({ examples }) => examples);
  expect(await sizes()).toEqual([Infinity, Infinity, 1000]);
  expect(await sizes({ examples: 7 })).toEqual([7, 7, 7]);
  expect(await sizes({ examples: 7 }, { examples: 'all' })).toEqual([Infinity, Infinity, Infinity]);
  expect(await tasksOf(tasks, { seed: 3, shots: 2 })).toMatchObject([
    { seed: 1234, shots: 2, noStart: true, noPerplexity: true, chat: false },
    { seed: 3, noPerplexity: true, chat: false },
    { seed: 3, shots: 2, noStart: undefined, noPerplexity: undefined },
  ]);
});

test('a built-in task takes its customary prompt, all rows and no start token', async () => {
  const [task] = await tasksOf([
    { extends: 'arc_easy', prompts: 'customary', examples: 'all', startToken: false },
  ]);
  expect(task).toMatchObject({
    prompts: [{ template: 'Question: {question}\nAnswer:' }],
    examples: Infinity,
    noStart: true,
  });
});

test("--tasks lm-eval:NAME keeps the config's settings for that task, or adds it", async () => {
  const tasks = await tasksOf(
    [{ lmEval: 'mmlu', name: 'exam', shots: 5 }, 'antonyms'],
    {},
    { tasks: ['lm-eval:mmlu', 'lm-eval:piqa'] },
  );
  expect(tasks).toMatchObject([
    { name: 'exam', shots: 5 },
    { name: 'piqa', lmEval: { name: 'piqa' } },
  ]);
});

test('a field called option stays a field', async () => {
  const data = { ...CHOICE.data, fields: ['option'] };
  expect(await tasksOf([{ ...CHOICE, data, prompts: [{ template: '{option}?' }] }])).toHaveLength(1);
});

test.each([
  [{ lmEval: 'piqa', prompts: ['a'] }, "tasks[0].prompts: doesn't apply with lmEval"],
  [{ lmEval: 'piqa', chat: true }, "tasks[0].chat: doesn't apply with lmEval"],
  [{ lmEval: 'own', include: 'no-such-folder' }, 'tasks[0].include: there is no folder'],
  [{ extends: 'piqa', include: '.' }, 'tasks[0].include: applies only to tasks of lm-evaluation-harness'],
  [{ ...TEXT, shots: 2 }, 'tasks[0].shots: applies only to tasks with prompts'],
  [{ ...TEXT, examples: 'every' }, 'tasks[0].examples: must be a whole number in plain digits, or all.'],
  [{ ...CHOICE, prompts: 'customary' }, 'tasks[0].prompts: can be customary only in a built-in task'],
  [{ ...CHOICE, prompts: [{ template: '{start} {option}' }] }, 'has {option}, and so needs an "answer"'],
  [
    { ...CHOICE, answer: '{end}', prompts: [{ template: '{start}' }] },
    'has an answer, and so needs {option}',
  ],
  [
    { ...CHOICE, prompts: [{ template: '{option}', answer: '{ned}' }] },
    'answer: has the unknown placeholder "{ned}"',
  ],
  [{ ...CHOICE, answer: '{end}', prompts: ['Which?'] }, 'tasks[0].answer: needs a template with {option}'],
])('%j is refused', async (task, message) => {
  await expect(tasksOf([task])).rejects.toThrow(message);
});
