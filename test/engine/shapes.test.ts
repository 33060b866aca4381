// Documents, completions and a context for each option, from a config to its summary, against plain forward passes.
import { expect, test } from 'vitest';
import { scoreCells } from '../../lib/backends/tokens/score-cells.js';
import { range, sumOf } from '../../lib/lists.js';
import { sharedEngine } from '../support/engine.js';
import { jsonLines, sweepInProcess } from '../support/in-process.js';
import { testEncoderDecoder, testModel } from '../support/tools.js';

const { engine, load, plain } = sharedEngine();
const GPT2 = 'distilbert/distilgpt2';
const START = 50256;
// Model-written.
const STORY = 'The ferry left the harbour at noon, and the storm reached it an hour later. ';

const sweep = (model, tasks, rows) =>
  sweepInProcess(engine, { models: [model], tasks }, { 'rows.jsonl': jsonLines(rows) });
const sum = (values) => sumOf(values, Number);
const expectClose = (actual, expected) => expect(Math.abs(actual - expected)).toBeLessThan(1e-3);

/** The log-probability of the last `count` tokens of each text. */
async function lastOf(model, texts) {
  const found = await plain(
    model,
    texts.map(([ids]) => ({ ids })),
  );
  return found.map(({ logprobs }, at) => sum(logprobs.slice(-texts[at][1])));
}

test('a completion is right only where each token is the top one, and its groups have numbers of their own', async () => {
  const rows = [
    { start: 'She was born in the United', end: 'States', topic: 'places' },
    { start: 'He flew from Los', end: 'Angeles to Narnia', topic: 'Places ' },
    { start: '2 - 3 =', end: -1, topic: 'sums' },
  ];
  const data = { file: 'rows.jsonl', fields: ['start'], label: 'end', group: 'topic' };
  const task = { name: 'ends', kind: 'completion', data, prompts: [{ template: '{start}' }] };
  const { summary, cells } = await sweep(GPT2, [task], rows);
  const expected = await plain(
    GPT2,
    rows.map(({ start, end }) => ({ context: start, labelled: [`${start} ${end}`] })),
  );
  const scores = expected.map(({ labels }) => labels[0]);
  const inOrder = cells.toSorted((a, b) => a.row - b.row);
  inOrder.forEach(({ score }, row) => expectClose(score, scores[row]));
  expect(inOrder.map(({ prediction }) => prediction)).toEqual(['States', null, null]);

  const [result] = summary.results;
  expect(result.metrics.acc).toBeCloseTo(1 / 3, 12);
  expect(result.prompts[0].accuracy).toBe(result.metrics.acc);
  expectClose(result.bitsPerByte, -sum(scores) / Math.LN2 / ' States Angeles to Narnia -1'.length);
  expect(result.byGroup).toMatchObject([
    { group: expect.stringMatching(/^places$/i), examples: 2, accuracy: 0.5 },
    { group: 'sums', examples: 1, accuracy: 0 },
  ]);
  expectClose(result.byGroup[1].bitsPerByte, -scores[2] / Math.LN2 / 3);
});

test('each token of a document is scored once, in blocks that fill the model or maxInputTokens', async () => {
  const texts = [` ${STORY.repeat(40)}\n`, 'Café <|endoftext|>'];
  const tokens = await (await load('tiny')).tokenize(texts);
  expect(tokens[0].length).toBeGreaterThan(600);
  const tasks = [512, 100].map((size) => ({
    name: `by ${size}`,
    kind: 'text',
    data: { file: 'rows.jsonl' },
    maxInputTokens: size === 512 ? undefined : size,
  }));
  const { summary } = await sweep(
    await testModel(),
    tasks,
    [...texts, ' '].map((text) => ({ text })),
  );
  for (const [at, size] of [512, 100].entries()) {
    const blocks = tokens.flatMap((own) =>
      range(Math.ceil(own.length / size)).map((block) => {
        const end = Math.min(own.length, (block + 1) * size);
        return [[START, ...own].slice(0, end + 1).slice(-size - 1), end - block * size];
      }),
    );
    const loss = -sum(await lastOf('tiny', blocks));
    const { metrics, bitsPerByte, skippedRows, averageAccuracy } = summary.results[at];
    expectClose(Math.log(metrics.perplexity), loss / tokens.flat().length);
    // White space at either end adds a word, as in the harness.
    expectClose(Math.log(metrics.word_perplexity), loss / (40 * 15 + 2 + 2));
    expectClose(metrics.bits_per_byte, loss / Math.LN2 / Buffer.byteLength(texts.join('')));
    expect([bitsPerByte, skippedRows, averageAccuracy]).toEqual([metrics.bits_per_byte, 1, null]);
  }
});

const GAPS = [
  { before: 'The cup fell off the shelf, and the', options: ['cup', 'old shelf'], after: 'broke.', label: 0 },
  {
    before: 'The dog chased the cat until the',
    options: ['dog', 'cat', 'vet'],
    after: 'climbed a tree.',
    label: 1,
  },
];
const gapTask = (more = {}) => ({
  name: 'gaps',
  kind: 'choice',
  data: { file: 'rows.jsonl', fields: ['before', 'after'], options: 'options' },
  prompts: [{ template: '{before} {option}', answer: '{after}' }],
  ...more,
});

test('each option makes its own context, after a demonstration that has the right one', async () => {
  const { cells, summary } = await sweep(await testModel(), [gapTask({ shots: 1 })], GAPS);
  const [own, shown] = cells[0].row === 1 ? GAPS : GAPS.toReversed();
  const lead = `${shown.before} ${shown.options[shown.label]} ${shown.after}\n\n`;
  const contexts = own.options.map((option) => `${lead}${own.before} ${option}`);
  const expected = await plain(
    'tiny',
    contexts.map((context) => ({ context, labelled: [`${context} ${own.after}`] })),
  );
  expect(cells[0].labels).toEqual(own.options);
  expected.forEach(({ labels }, option) => expectClose(cells[0].label_logprobs[option], labels[0]));
  expect(cells[0].context_tokens).toBe(sumOf(expected, ({ tokens }: any) => tokens));
  expectClose(
    summary.results[0].bitsPerByte,
    -expected[own.label].labels[0] / Math.LN2 / (own.after.length + 1),
  );
});

test('startToken: false leaves it out unless the tokenizer adds it, and perplexity: false changes no score', async () => {
  const [{ before, options, after }] = GAPS;
  for (const [name, start] of [
    ['tiny', []],
    ['wide', [0]],
  ] as const) {
    const model = await load(name);
    const [context, whole] = await model.tokenize([
      `${before} ${options[0]}`,
      `${before} ${options[0]} ${after}`,
    ]);
    const [{ logprobs }] = await plain(name, [{ ids: [...start, ...whole] }]);
    const cells = (more) => ({
      frame: { kind: 'completion' as const, maxInputTokens: 99, noStart: true as const, ...more },
      examples: [{ input: `${before} ${options[0]}`, target: after }],
      prompts: [{ template: '{input}' }],
    });
    const [{ grid }, { grid: without }] = [
      await scoreCells(model, cells({})),
      await scoreCells(model, cells({ noPerplexity: true })),
    ];
    const scored = context.length + start.length - 1;
    expect(grid.contextTokens[0]).toBe(scored);
    expectClose(grid.contextLogprob[0], sum(logprobs.slice(0, scored)));
    for (const own of [grid, without]) expectClose(own.labelLogprobs[0], sum(logprobs.slice(scored)));
    expect(without.contextLogprob[0]).toBeNaN();
  }
});

test("the harness's rules: its join, its empty context, its special tokens and its cut from the left", async () => {
  const model = await load('tiny');
  const frame = {
    kind: 'choice' as const,
    separator: '',
    noStart: true as const,
    noPerplexity: true as const,
    maxInputTokens: 12,
  };
  const examples = [
    { input: 'It is import', options: ['ant to rest', 'ed by sea'] },
    { lead: 'One.<|endoftext|>', input: 'Two is \n', options: ['more', 'less'] },
    { input: STORY, options: ['It sank.', 'No'] },
  ];
  const harness = { delimiter: '', alone: true as const };
  const { grid } = await scoreCells(model, {
    frame: { ...frame, harness },
    examples,
    prompts: [{ template: '{input}' }],
  });
  const encode = async (text) =>
    (await model.tokenize(text.split('<|endoftext|>'))).flatMap((own, at) => (at ? [START, ...own] : own));
  for (const [row, { lead = '', input, options }] of examples.entries()) {
    const context = await encode((lead + input).trimEnd());
    for (const [option, text] of options.entries()) {
      const [answer, alone] = [(await encode(lead + input + text)).slice(context.length), await encode(text)];
      const expected = await lastOf('tiny', [
        [[...context, ...answer].slice(-13), answer.length],
        [[START, ...alone], alone.length],
      ]);
      expectClose(grid.labelLogprobs[2 * row + option], expected[0]);
      expectClose(grid.aloneLogprobs[2 * row + option], expected[1]);
    }
  }
  expect([...grid.inputTruncated]).toEqual([0, 0, 1]);
});

test('an empty answer is refused by its row, since it would beat every other', async () => {
  const rows = [GAPS[0], { ...GAPS[1], after: '' }];
  await expect(sweep(await testModel(), [gapTask({ separator: '' })], rows)).rejects.toThrow(
    /row 2 of rows\.jsonl: an answer has no tokens/,
  );
});

test('an encoder-decoder scores a context for each option, and refuses documents', async () => {
  const t5 = await testEncoderDecoder('t5');
  const [{ before, options, after }] = GAPS;
  const { cells } = await sweep(t5, [gapTask()], [GAPS[0]]);
  const expected = await plain(
    t5,
    options.map((option) => ({ context: `${before} ${option}`, answers: [after] })),
  );
  expected.forEach(({ labels }, option) => expectClose(cells[0].label_logprobs[option], labels[0]));
  const documents = sweep(
    t5,
    [{ name: 'text', kind: 'text', data: { file: 'rows.jsonl' } }],
    [{ text: STORY }],
  );
  await expect(documents).rejects.toThrow(/an encoder-decoder scores only answers to a context/);
});
