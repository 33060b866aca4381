import path from 'node:path';
import { expect, test } from 'vitest';
import { loadConfig } from '../../../lib/config/load.js';
import { InputError } from '../../../lib/errors.js';
import { cellPrompt } from '../../../lib/prompts/cell-prompt.js';
import { render } from '../../../lib/prompts/render.js';
import { layOut } from '../../../lib/scoring/layout.js';
import { taskFrame } from '../../../runs/spec/cells.js';
import { takeSnapshot } from '../../../runs/start/snapshot.js';
import { plan } from '../../../runs/sweep/plan.js';
import { workspace } from '../../support/workspace.js';

// Model-written and model-labelled.
const FILES = {
  'pairs.jsonl': [
    { premise: 'It rains {hypothesis} $&.', hypothesis: ' It is wet. ', label: 'follows' },
    { premise: 'a', hypothesis: 'b', label: 'other' },
  ],
  'quiz.jsonl': [
    { question: 'Sky?', choices: ['red', 'blue'], label: 'B' },
    { question: 'Sky?', choices: ['grey', 'pink', 'blue'], label: 'C' },
  ],
  'two-questions.jsonl': [
    { question: 'Sky?', choices: ['red', 'blue'], label: 'B' },
    { question: 'Sea?', choices: ['grey', 'pink', 'blue'], label: 'C' },
  ],
};
const PAIRS =
  'data: { file: pairs.jsonl, fields: [premise, hypothesis] }\n  labels: { follows: True, other: False }';
const QUIZ = 'kind: choice\n  data: { file: quiz.jsonl, fields: [question], options: choices }';

function configOf(task: string, prompts: string) {
  const files = Object.entries(FILES).map(([name, rows]) => [
    name,
    rows.map((row) => JSON.stringify(row)).join('\n'),
  ]);
  const yaml = `models: [gpt2]\nstore: store\ntasks:\n- name: t\n  ${task}\n  prompts: [${prompts}]`;
  return path.join(workspace({ ...Object.fromEntries(files), 'c.yaml': yaml }), 'c.yaml');
}

/** The texts of each prompt on the file's first row, or on the one row that demonstrations leave. */
async function textsOf(task: string, prompts: string) {
  const { spec, blobs } = await takeSnapshot(await loadConfig(configOf(task, prompts)));
  const [own] = spec.tasks;
  const sample: any = blobs.get(own.sample);
  const [row] = sample.rows.toSorted((a, b) => a.row - b.row);
  return (blobs.get(own.prompts) as any[]).map(
    (prompt) => layOut(render(taskFrame(own, sample), cellPrompt(prompt), row), own.separator).labelled,
  );
}

test('a template is the whole context, filled in one pass, with its own words in their written order', async () => {
  const prompts = `{ template: '{{{premise}}} "{hypothesis}" ' }, { template: '{hypothesis} {choices}: "', labels: { other: no, follows: yes } }, Well?`;
  expect(await textsOf(PAIRS, prompts)).toEqual([
    ['True', 'False'].map((word) => `{It rains {hypothesis} $&.} "It is wet." ${word}`),
    ['yes', 'no'].map((word) => `It is wet. no, yes: "${word}`),
    ['True', 'False'].map(
      (word) => `It rains {hypothesis} $&.\nIt is wet.\nWell? Choices: True, False. Answer: ${word}`,
    ),
  ]);
});

test('a choice task scores texts or letters, and those are different prompts', async () => {
  const template = 'template: "{question}\\n{options}\\nAnswer:"';
  const context = 'Sky?\nA. red\nB. blue\nAnswer:';
  expect(
    await textsOf(
      QUIZ,
      `{ ${template} }, { ${template}, answers: letters }, { ${template}, answers: texts }`,
    ),
  ).toEqual([
    [`${context} red`, `${context} blue`],
    [`${context} A`, `${context} B`],
  ]);
});

test("a demonstration is answered in the prompt's own way", async () => {
  const [[texts], [letters]] = await textsOf(
    `${QUIZ.replace('quiz', 'two-questions')}\n  shots: 1`,
    `{ template: '{choices}?' }, { template: '{choices}?', answers: letters }`,
  );
  expect([
    ['red, blue? blue\n\ngrey, pink, blue? grey', 'A, B? B\n\nA, B, C? A'],
    ['grey, pink, blue? blue\n\nred, blue? red', 'A, B, C? C\n\nA, B? A'],
  ]).toContainEqual([texts, letters]);
  const [[worded]] = await textsOf(
    `${PAIRS}\n  shots: 1`,
    `{ template: '{hypothesis}', labels: { follows: Y, other: N } }`,
  );
  expect(['It is wet. Y\n\nb Y', 'b N\n\nIt is wet. Y']).toContain(worded);
});

// prettier-ignore
test.each([
  [PAIRS, `{ template: '{premis}' }`, /line 7, tasks\[0\]\.prompts\[0\]\.template: has the unknown placeholder "\{premis\}"\. This task has \{premise\}/],
  [PAIRS, `{ template: '{input}' }`, /unknown placeholder "\{input\}"/],
  [PAIRS, `{ template: '{premise} {options}' }`, /unknown placeholder "\{options\}"/],
  [PAIRS, `{ template: '{premise} {constructor}' }`, /unknown placeholder/],
  [PAIRS, `{ template: '{premise} }' }`, /has a \} that belongs to no placeholder/],
  [PAIRS, `{ template: 'Answer:' }`, /is the same for every row/],
  [PAIRS, `{ text: a, template: '{premise}' }`, /has both a text and a template/],
  [PAIRS, `{ step: 0 }`, /needs a text or a template/],
  [PAIRS, `{ text: a, labels: { follows: y, other: n } }`, /labels: applies only to a whole template/],
  [PAIRS, `{ template: '{premise}', answers: letters }`, /answers: applies only to choice tasks/],
  [PAIRS, `{ template: '{premise}', labels: { follows: y, othr: n } }`, /has a word for "othr", which is not one of the labels/],
  [PAIRS, `{ template: '{premise}', labels: { follows: y, other: y } }`, /two labels have the word "y"/],
  [`${PAIRS}\n  seed: [1, 1]`, 'a', /seed: lists 1 twice/],
  [`${PAIRS}\n  system: Be brief.`, 'a', /no model is scored as a chat/],
  [`${QUIZ}\n  labels: [a, b]`, 'a', /labels: applies only to classification/],
  [QUIZ.replace('kind: choice', 'seed: 0'), 'a', /data\.options: applies only to choice tasks/],
  [QUIZ.replace(', options: choices', ''), 'a', /data: has no options/],
  [QUIZ.replace('[question]', '[question, choices]'), 'a', /\{choices\} would stand for two things/],
])('%j with %s is refused before anything runs', async (task, prompts, message) => {
  const error = await plan(configOf(task, prompts)).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
});

test('plan shows one cell of each task, as plain text or as a chat', async () => {
  const shownOf = async (task) =>
    (await plan(configOf(task, `{ template: 'Q: {question}' }`), { show: true })).shown;
  const [{ row, plain, gold }] = await shownOf(QUIZ);
  expect(plain).toEqual({
    context: 'Q: Sky?',
    answers: FILES['quiz.jsonl'][row - 1].choices.map((text) => ` ${text}`),
  });
  expect(plain.answers[gold]).toBe(' blue');
  const [{ chat }] = await shownOf(`${QUIZ}\n  chat: true\n  system: Be brief.`);
  expect(chat.messages).toEqual([
    { role: 'system', content: 'Be brief.' },
    { role: 'user', content: 'Q: Sky?' },
  ]);
});

test('data that is unlabelled, with no labels listed, is scored without a list of them', async () => {
  const config = configOf('data: { file: quiz.jsonl, text: question, unlabelled: true }', 'Well?');
  expect((await plan(config, { show: true })).shown[0].plain).toEqual({
    context: 'Sky?\nWell?',
    answers: [],
  });
});
