import { expect, test } from 'vitest';
import { cellValues } from '../../../lib/analysis/measured-task.js';
import { loadSamples } from '../../../lib/datasets/load-samples.js';
import { distinctExamples } from '../../../runs/spec/cells.js';
import { measuredOf } from '../selection/measured.js';
import { jsonLines, refusal, sampleOf, save, taskOf } from './support.js';

const CHOICE = { kind: 'choice' as const };
const COLUMNS = { fields: ['question'], options: 'choices', label: 'answer' };
const COLOURS = ['red', 'green', 'blue'];

const fileOf = (rows) => save('quiz.jsonl', jsonLines(rows));
const quiz = (answers, choices = COLOURS) =>
  fileOf(answers.map((answer, index) => ({ question: `Question ${index}?`, choices, answer })));
const inOrder = async (data, settings = CHOICE) =>
  (await sampleOf(data, settings)).rows.toSorted((a, b) => a.row - b.row);
const golds = async (file, more = {}) =>
  (await inOrder({ file, ...COLUMNS, ...more })).map(({ gold }) => gold);

// prettier-ignore
test.each([
  ['numbers with a 0', [2, 0], COLOURS, undefined, [2, 0]],
  ['numbers that reach the count', [3, 1], COLOURS, undefined, [2, 0]],
  ['numbers from firstClass', ['2.0', 1], COLOURS, 1, [1, 0]],
  ['letters', ['C', 'a', '(B)', 'B.'], COLOURS, undefined, [2, 0, 1, 1]],
  ['letters and digits', ['C', '2'], COLOURS, 1, [2, 1]],
  ['texts', ['blue', ' Red '], COLOURS, undefined, [2, 0]],
  ['a form of its own on each row', [0, 'B', 'blue'], COLOURS, undefined, [0, 1, 2]],
  ['the text of a repeated option', ['red'], ['tea', 'red', 'red'], undefined, [1]],
  ['texts that differ only in their spaces', ['  x', 'x'], ['x', '  x'], undefined, [1, 0]],
  ['many numbers from 1, before an empty place', Array(50).fill(2), ['a', 'b', null], undefined, Array(50).fill(1)],
  ['no label', ['', null, -1, 'B'], COLOURS, undefined, [undefined, undefined, undefined, 1]],
  ['texts that are numbers', ['10', '2', '-1'], ['2', '10', '-1'], undefined, [1, 0, 2]],
  ['numbers among texts that are numbers', [1, 2], ['2', '1', '3'], 0, [1, 2]],
  ['letters, where one row has letters for options', ['A', 'C'], ['B', 'A', 'x'], undefined, [0, 2]],
])('labels as %s', async (_, answers, choices, firstClass, expected) => {
  expect(await golds(quiz(answers, choices), { firstClass })).toEqual(expected);
});

// prettier-ignore
test.each([
  [[1, 2], COLOURS, undefined, /row 1: the label "1" is ambiguous.*data\.firstClass/],
  [['A', 'B'], ['B', 'A'], undefined, /row 1: the label "A" is ambiguous.*by its letter.*by its text/],
  [['RED'], ['red', 'Red'], undefined, /row 1: the label "RED" is ambiguous/],
  [[2, 1], ['one', 'two', ''], undefined, /row 1: option 3 of 3 is empty/],
  [[0], ['one', 'two', ' '], undefined, /row 1: option 3 of 3 is empty/],
  [[2, 1], ['one', 'two', null], undefined, /row 1: the label "2" is ambiguous.*the empty option 3/],
  [['C'], ['one', 'two', null], undefined, /row 1: the label "C" names option 3, which is empty/],
  [['A'], "['a' 'b' ... 'z']", undefined, /row 1: "choices" holds a list that was cut short/],
  [['A'], "['a', 'b' 'c']", undefined, /holds no list of options/],
  [['A'], "['it''s', 'c']", undefined, /holds no list of options/],
  [['A'], '[red wine, tea]', undefined, /holds no list of options/],
  [[0, 3], COLOURS, undefined, /row 2: the label "3" matches none of the 3 options/],
  [[1, 0], COLOURS, 1, /row 2: the label "0" matches none.*\(1 to 3\)/],
  [['A', 'purple'], COLOURS, undefined, /row 2: the label "purple" matches none/],
  [['A'], ['only'], undefined, /row 1: "choices" has only one option/],
  [['A'], ['one', '', 'three'], undefined, /row 1: option 2 of 3 is empty/],
  [['A'], 'one or two', undefined, /row 1: "choices" holds no list of options/],
])('labels %j with options %j are refused', async (answers, choices, firstClass, message) => {
  expect(await refusal(golds(quiz(answers, choices), { firstClass }))).toMatch(message);
});

test('options in a list, a nested list, a column each or a list in a CSV cell give the same rows', async () => {
  const expected = [
    { input: '', fields: { question: 'Sky?' }, options: ['red', "it's blue", 'green'], gold: 1 },
    { input: '', fields: { question: 'Grass?' }, options: ['green', 'grey'], gold: 0 },
  ];
  const records = expected.map(({ fields, options, gold }) => ({
    q: ` ${fields.question} `,
    choices: { text: options },
    answer: gold,
  }));
  const sources = [
    { file: fileOf(records), options: 'choices.text' },
    {
      file: save('wide.csv', "q,a,b,c,answer\nSky?,red,it's blue,green,1\nGrass?,green,grey,,0\n"),
      options: ['a', 'b', 'c'],
    },
    {
      file: save(
        'pandas.csv',
        `q,o,answer\nSky?,"['red', ""it's blue"", 'green']",1\nGrass?,"[""green"", ""grey""]",0\n`,
      ),
      options: 'o',
    },
  ];
  for (const source of sources)
    expect(await inOrder({ ...source, fields: { question: 'q' }, label: 'answer' })).toMatchObject(expected);
});

test('a missing field names its row, and only an explicit empty text is an empty field', async () => {
  const data = (file) => ({ file, fields: ['premise', 'hypothesis'] });
  const first = { premise: 'It rains.', hypothesis: 'It is wet.', label: 'yes' };
  const missing = [
    fileOf([first, { premise: 'It snows.', label: 'no' }]),
    save('gap.csv', 'premise,hypothesis,label\nIt snows.,,no\n'),
  ];
  for (const file of missing)
    expect(await refusal(sampleOf(data(file)))).toMatch(/row 2: the field "hypothesis" is missing/);
  const rows = await inOrder(
    data(fileOf([first, { premise: 'It snows.', hypothesis: '', label: 'no' }])),
    {},
  );
  expect(rows[1].fields).toEqual({ premise: 'It snows.', hypothesis: '' });
  expect(await refusal(sampleOf({ file: missing[0], fields: ['premise', 'claim'] }))).toMatch(
    /no column "claim".*data\.fields/,
  );
});

test('one question with other options is another example', async () => {
  const rows = [
    ['a', 'b'],
    ['b', 'a'],
    ['a', 'b'],
  ].map((choices) => ({ question: 'Same?', choices, answer: 0 }));
  const sample = await sampleOf({ file: fileOf(rows), ...COLUMNS }, CHOICE);
  expect(distinctExamples(sample).examples).toHaveLength(2);
});

test('each seed draws its own sample and demonstrations, as it does alone', async () => {
  const data = { file: quiz(Array(30).fill('B')), ...COLUMNS };
  const settings = { ...CHOICE, shots: 2, examples: 5 };
  const drawn = await loadSamples(taskOf(data, { ...settings, seed: [0, 7] }));
  expect(drawn.map(({ seed }) => seed)).toEqual([0, 7]);
  expect(drawn[1].sample).toEqual(await sampleOf(data, { ...settings, seed: 7 }));
  expect(drawn[1].sample.demonstrations).not.toEqual(drawn[0].sample.demonstrations);
  expect(drawn[0].sample.demonstrations[0]).toMatchObject({ options: COLOURS, gold: 1, label: 'green' });
});

test('shotsFrom takes the columns of data, and avoids the rows that are scored', async () => {
  const row = (question) => ({ question, choices: COLOURS, answer: 'C' });
  const data = { file: fileOf(['A?', 'B?', 'C?'].map(row)), ...COLUMNS };
  const shotsFrom = { file: fileOf(['A?', 'B?', 'X?', 'Y?'].map(row)) };
  const questions = (examples) => examples.map(({ fields }) => fields.question).sort();
  const apart = await sampleOf(data, { ...CHOICE, shots: 2, shotsFrom });
  expect([questions(apart.demonstrations), questions(apart.rows)]).toEqual([
    ['X?', 'Y?'],
    ['A?', 'B?', 'C?'],
  ]);
  const overlapping = await sampleOf(data, { ...CHOICE, shots: 4, shotsFrom });
  expect(questions(overlapping.rows)).toEqual(['C?']);
});

test.each([
  [`['red' "it's"\n 'a, b']`, ['red', "it's", 'a, b']],
  [`array(['a]', 'b'],\n      dtype=object)`, ['a]', 'b']],
  [`array(['a', 'b'], dtype='<U1')`, ['a', 'b']],
  [`[np.str_('a'), np.float64(0.50), np.int64(3)]`, ['a', '0.50', '3']],
  ['[ 1.   -2.5  10.25]', ['1.0', '-2.5', '10.25']],
  [`('a', 'b',)`, ['a', 'b']],
  ['[True False]', ['True', 'False']],
  [`['a' 'b' None nan]`, ['a', 'b']],
  [String.raw`['\U0001f600\xe9\n.', '\\frac \'x\'', "\ud83d\ude00"]`, ['😀é\n.', "\\frac 'x'", '😀']],
  [`['return x', '    return x', 'y ']`, ['return x', '    return x', 'y ']],
  [`[' a', ' a', 'b ']`, ['a', 'a', 'b']],
])('the printed list %s', async (printed, options) => {
  const file = save('a.csv', `question,choices,answer\nWhich?,"${printed.replaceAll('"', '""')}",A\n`);
  expect(await inOrder({ file, ...COLUMNS })).toMatchObject([{ options }]);
});

test('a path leads into an object as pandas prints it', async () => {
  const cell = `{'text': array(['a', 'b'], dtype=object), 'label': array(['A', 'B'], dtype=object)}`;
  const file = save('a.csv', `question,choices,answer\nWhich?,"${cell}",B\n`);
  expect(await inOrder({ file, ...COLUMNS, options: 'choices.text' })).toMatchObject([
    { options: ['a', 'b'], gold: 1 },
  ]);
});

test('options are as JSON writes its numbers, and keep the spaces that tell them apart in a CSV file', async () => {
  const json = save('a.jsonl', '{"question": "Which?", "choices": [2.5, 2.50, 1e3, -0], "answer": 2.50}');
  expect(await inOrder({ file: json, ...COLUMNS })).toMatchObject([
    { options: ['2.5', '2.50', '1e3', '-0'], gold: 1 },
  ]);
  const file = save('a.csv', 'question,a,b,answer\nWhich?,x,  x,  x\n "Or, this?" , y,z ,z\n');
  expect(await inOrder({ file, ...COLUMNS, options: ['a', 'b'] })).toMatchObject([
    { options: ['x', '  x'], gold: 1 },
    { options: ['y', 'z'], gold: 1 },
  ]);
});

test('any option with the right text is a right answer', () => {
  const scores = [[[0, -9, 0]], [[-9, -9, 0]], [[-9, 0, -9]]];
  const measured: any = measuredOf({ inputs: ['a', 'b', 'c'], scores });
  for (const [at, row] of measured.sample.rows.entries())
    Object.assign(row, { options: ['good', 'bad', 'good'], gold: at === 1 ? 0 : 2 });
  expect([...cellValues(measured).prompts[0].accuracy]).toEqual([1, 1, 0]);
});

test.each([
  ['its options in another order', { choices: ['tin', 'pear', 'rock'], answer: 'B' }],
  ['other wrong options', { choices: ['oak', 'Pear'], answer: 'B' }],
])('a test question with %s is no demonstration', async (_, twin) => {
  const own = { question: 'Which is a fruit?', choices: ['pear', 'rock', 'tin'], answer: 'A' };
  const other = { question: own.question, choices: ['plum', 'oak'], answer: 'A' };
  const shotsFrom = { file: fileOf([{ ...own, ...twin }, other]) };
  for (const seed of [0, 1, 2, 3]) {
    const settings = { ...CHOICE, shots: 1, seed };
    const apart = await sampleOf({ file: fileOf([own]), ...COLUMNS }, { ...settings, shotsFrom });
    expect(apart.demonstrations).toMatchObject([{ label: 'plum' }]);
    // From one file, a row and its twin are both scored, or neither is.
    const { rows, demonstrations } = await sampleOf(
      { file: fileOf([own, { ...own, ...twin }, other]), ...COLUMNS },
      settings,
    );
    expect(rows).toHaveLength(demonstrations[0].label === 'plum' ? 2 : 1);
  }
});
