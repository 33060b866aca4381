import { describe, expect, test } from 'vitest';
import { scoreCells } from '../../lib/backends/tokens/score-cells.js';
import { range } from '../../lib/lists.js';
import { defaultLimit } from '../../lib/scoring/cuts.js';
import { gridPart } from '../../lib/scoring/grid.js';
import { classification, sharedEngine, words } from '../support/engine.js';
import { classificationSides, classificationTexts, expectGridToMatch } from '../support/reference.js';
import { testTokenizer } from '../support/tools.js';

const { engine, plain } = sharedEngine();
const INPUTS = ['Two faults:\n\n1. It leaks.\n\n2. It is  10 years old.', 'The ½ box was <FILL_ME> wet.</s>'];
const [PROMPTS, LABELS] = [['Was the buyer happy?'], ['yes', 'no']];
const CELLS = classification(INPUTS, PROMPTS, LABELS);
const TEXTS = classificationTexts(INPUTS, PROMPTS, LABELS);

const model = async (name) => engine.load(await pinOf(name));

async function pinOf(name) {
  const folder = await testTokenizer(name);
  return engine.pin({ id: name, folder, pool: 'default' });
}

async function expectScoresOf(right, name) {
  const expected = await plain(await testTokenizer(right), TEXTS);
  expectGridToMatch((await scoreCells(await model(name), CELLS)).grid, expected);
}

describe('the tokens of tokenizer.json', () => {
  test.each(['GPT2', 'Qwen2', 'Llama', 'CodeLlama', 'Bert', 'T5', 'ByT5'])('under the class %s', (name) =>
    expectScoresOf('plain', name),
  );

  test('in an encoder-decoder', async () => {
    const { grid } = await engine.score(await pinOf('two-sided'), CELLS);
    const sides = classificationSides(INPUTS, PROMPTS, LABELS);
    expectGridToMatch(grid, await plain(await testTokenizer('two-sided'), sides));
  });

  test.each(['added', 'added-apart'])('with a token that another file adds: %s', async (name) => {
    const [before, after] = await (await model('plain')).tokenize(['It', '<end>\n\n1']);
    expect(await (await model(name)).tokenize(['It<note><end>\n\n1'])).toEqual([[...before, 410, ...after]]);
  });
});

test.each([
  ['left-over', 'plain'],
  ['no-cache', 'plain'],
  ['outputs', 'plain'],
  ['flash', 'plain'],
])('settings from training change no score: %s', (name, right) => expectScoresOf(right, name));

test('SentencePiece draws no tokens at random', async () => {
  const right = await (await model('pieces')).tokenize(INPUTS);
  expect(await (await model('sampled-pieces')).tokenize(INPUTS)).toEqual(right);
});

describe('the start token', () => {
  test.each(['base', 'tuned', 'bare', 'invented', 'cleared', 'default-id'])(
    "is the base's separator: %s",
    (name) => expectScoresOf('plain', name),
  );

  test('must be named somewhere', async () => {
    await expect(model('nameless')).rejects.toThrow(/Give its tokenizer_config.json a bos_token/);
  });
});

describe("answers that a causal model's tokenizer can't write", () => {
  test.each([
    ['unknown', ['no', '良い'], /lacks a character of "良い"/],
    ['dropping', ['no', 'yes 良い'], /lacks a character of "yes 良い"/],
    ['few-bytes', ['no', '良'], /lacks a character of "良"/],
    ['lowering', ['No', 'no'], /gives "No" and "no" the same tokens/],
  ])('are refused as labels: %s', async (name, labels, message) => {
    const loaded = await model(name);
    await expect(scoreCells(loaded, classification(INPUTS, PROMPTS, labels))).rejects.toThrow(message);
    const { grid } = await scoreCells(loaded, classification(['良い'], PROMPTS, ['Yes', 'no']));
    expect([...grid.answerGarbled]).toEqual([0]);
  });

  test("are marked where they are a row's own", async () => {
    const pairs = [
      ['good', '良い'],
      ['good', 'fine'],
    ];
    const { grid, note } = await scoreCells(await model('dropping'), words(pairs, ['{word} is']));
    expect([...grid.answerGarbled]).toEqual([1, 0]);
    expect(note).toMatch(/lacks a character of "良い"/);
  });
});

test.each([
  ['plain', []],
  ['base', []],
  ['no-cache', []],
  ['GPT2', ['tokens']],
  ['tuned', ['start']],
  ['capped', ['cap']],
  ['unknown', ['labels']],
  ['lowering', ['labels']],
  ['left-over', ['sampling', 'tokens']],
  ['sampled-pieces', ['sampling', 'labels']],
])('the pin of %s says what version 1 got wrong: %j', async (name, faults) => {
  expect((await pinOf(name)).corrected).toEqual(faults);
});

describe('a stored cell of version 1', () => {
  const frame = CELLS.frame;
  async function scoreOver(name, cells = CELLS) {
    const { grid } = await scoreCells(await model('plain'), classification(INPUTS, PROMPTS, LABELS));
    grid.labelLogprobs.fill(-7);
    const stored = { frame: cells.frame, grid, holds: [true, true] };
    const scored = await engine.score(await pinOf(name), { ...cells, stored });
    return { ...scored, kept: [0, 2].map((slot) => scored.grid.labelLogprobs[slot] === -7) };
  }

  test.each([
    ['GPT2', [false, true]],
    ['two-sided', [false, true]],
    ['tuned', [false, false]],
    ['unknown', [true, true]],
  ])('is kept where its tokens are the same: %s', async (name, kept) => {
    const cells = { ...CELLS, examples: [{ input: INPUTS[0] }, { input: 'The box was wet.' }] };
    const scored = await scoreOver(name, cells);
    expect([scored.kept, scored.reused ?? 0]).toEqual([kept, kept.filter(Boolean).length]);
  });

  test("doesn't hide a label that can't be written", async () => {
    const cells = { ...CELLS, frame: { ...frame, labels: ['no', '良い'] } };
    await expect(scoreOver('unknown', cells)).rejects.toThrow(/lacks a character/);
  });
});

describe('without maxInputTokens', () => {
  const POSITIONS = 512;
  /** Each word is one token. */
  const text = (tokens) => `The${' box'.repeat(tokens - 1)}`;
  const prompts = [{ template: '{input} was' }, { template: `{input}${' was'.repeat(20)}` }];

  async function score(lengths, shown: number[] = [], own = prompts) {
    const demonstrations = shown.map((tokens) => ({ input: text(tokens), label: 'yes' }));
    const frame = {
      positions: POSITIONS,
      maxInputTokens: defaultLimit(POSITIONS, shown.length),
      demonstrations,
    };
    return (await scoreCells(await model('plain'), classification(lengths.map(text), own, LABELS, frame)))
      .grid;
  }

  test('a text that fits is whole, to the last position, whatever is scored beside it', async () => {
    const grid = await score([490, 509, 510, 30_000]);
    expect([...grid.contextTokens]).toEqual([491, 510, 510, 276, 257, 276, 257, 276]);
    expect([...grid.inputTruncated]).toEqual([0, 0, 0, 1, 1, 1, 1, 1]);
    const contexts = [`${text(509)} was`, `${text(256)}${' was'.repeat(20)}`];
    const texts = contexts.map((context) => ({
      context,
      labelled: LABELS.map((own) => `${context} ${own}`),
    }));
    expectGridToMatch(gridPart(grid, [1], [0, 1]), await plain(await testTokenizer('plain'), texts));
  });

  // A demonstration has its input, " was", " yes" and two line breaks.
  test.each([
    ['many short shots are whole', range(25).map(() => 12), 100, 25 * 16 + 101, 0],
    ['long shots give way to the example', [300, 300], 300, 2 * 68 + 301, 1],
    ['a long example keeps most of the room', range(20).map(() => 12), 300, 20 * 16 + 145, 1],
  ])('%s', async (_, shown, length, tokens, truncated) => {
    const grid = await score([length], shown, [prompts[0]]);
    expect([grid.contextTokens[0], grid.inputTruncated[0]]).toEqual([tokens, truncated]);
  });

  test('too many shots are refused, and the example is not cut to nothing', async () => {
    const shown = range(30).map(() => 12);
    await expect(score([40], shown)).rejects.toThrow(/with its 30 shots.*use fewer shots/);
  });
});
