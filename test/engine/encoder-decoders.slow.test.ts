import { expect, test } from 'vitest';
import { estimateTokens } from '../../lib/store/plan-shards.js';
import { classification, faultyEngine, sharedEngine, words } from '../support/engine.js';
import { classificationSides, expectGridToMatch } from '../support/reference.js';
import { testEncoderDecoder } from '../support/tools.js';

const { engine, plain } = sharedEngine();

const INPUTS = [
  'Fine.',
  'The parcel came late, and the box was wet through, so I sent it back.',
  'A warm coat.',
];
const PROMPTS = ['Was it good?', 'How did the buyer feel about it?'];
// Of one token and of several, and one the start of another.
const LABELS = ['yes', 'no', 'not', 'not at all'];
const CELLS = classification(INPUTS, PROMPTS, LABELS);
const SIDES = classificationSides(INPUTS, PROMPTS, LABELS);
const t5 = await testEncoderDecoder('t5');

const pin = (folder, own = engine) => own.pin({ id: './model', folder, pool: 'default' });
const score = async (cells, folder = t5) => engine.score(await pin(folder), cells);
const choices = (options) => ({
  frame: { kind: 'choice' as const, maxInputTokens: 256 },
  examples: options.map((own, row) => ({ input: `Question ${row}?`, options: own })),
  prompts: [{ template: '{input} Answer:' }],
});

test.each(['bart', 'mbart', 't5'])('%s scores each label as a training target', async (name) => {
  const folder = await testEncoderDecoder(name);
  const { grid, note } = await score(CELLS, folder);
  expectGridToMatch(grid, await plain(folder, SIDES));
  expect(note).toBeUndefined();
});

test('options and target words are scored, and a word without a target has only its length', async () => {
  const options = [
    ['yes', 'a coat', 'no'],
    ['wet', 'late'],
  ];
  const asked = options.map((answers, row) => ({ context: `Question ${row}? Answer:`, answers }));
  expectGridToMatch((await score(choices(options))).grid, await plain(t5, asked));

  const pairs = [['warm', 'cold'], ['wet']];
  const expected = pairs.map(([word, ...answers]) => ({ context: `The opposite of ${word} is`, answers }));
  const { grid } = await score(words(pairs, ['The opposite of {word} is']));
  expectGridToMatch(grid, await plain(t5, expected));
  expect(grid.labelLogprobs[1]).toBeNaN();
});

test('demonstrations go to the encoder, and long inputs are cut', async () => {
  const frame = {
    template: '{input} {prompt}',
    maxInputTokens: 6,
    demonstrations: [{ input: 'Late again', label: 'no' }],
  };
  const { grid } = await score(classification(['Fine', 'A warm coat.'], ['Good?'], LABELS, frame));
  const contexts = ['Fine', 'A war'].map((input) => `Late Good? no\n\n${input} Good?`);
  expectGridToMatch(
    grid,
    await plain(
      t5,
      contexts.map((context) => ({ context, answers: LABELS })),
    ),
  );
  expect([...grid.inputTruncated]).toEqual([0, 1]);
});

test('labels that the tokenizer garbles are refused, and a row’s own answers are marked', async () => {
  for (const [labels, cause] of [
    [['犬', '猫'], /lacks a character of "犬". Choose other label words/],
    [['a b', 'a  b'], /gives "a b" and "a {2}b" the same tokens/],
  ])
    await expect(score(classification(INPUTS, PROMPTS, labels))).rejects.toThrow(cause as RegExp);
  const { grid, note } = await score(
    choices([
      ['{', '}'],
      ['no', 'no'],
    ]),
  );
  expect([...grid.answerGarbled]).toEqual([1, 0]);
  expect(note).toMatch(/lacks a character of "{"/);
  await expect(score(choices([['yes', ' ']]))).rejects.toThrow(/the answer " " has 0 tokens/);
});

test('a chat, a text past the positions, and models that hear or see are refused', async () => {
  await expect(score(classification(INPUTS, PROMPTS, LABELS, { chat: true }))).rejects.toThrow(/chat: false/);
  const long = classification(['a'.repeat(400)], PROMPTS, LABELS, { maxInputTokens: 400 });
  await expect(score(long, await testEncoderDecoder('bart'))).rejects.toThrow(/the model takes 400/);
  for (const name of ['speech', 'vision'])
    await expect(pin(await testEncoderDecoder(name))).rejects.toThrow(/whose encoder doesn't read text/);
});

test('out of memory, the batches shrink and the scores stay', async () => {
  const { engine: small, warnings } = faultyEngine(`
import torch
lookup = torch.nn.Embedding.forward
def limited(self, ids):
    if self.embedding_dim == 32 and len(ids) > 1 and ids.numel() > 420:
        raise MemoryError()
    return lookup(self, ids)
torch.nn.Embedding.forward = limited`);
  expectGridToMatch((await small.score(await pin(t5, small), CELLS)).grid, await plain(t5, SIDES));
  expect(warnings.join()).toMatch(/Out of memory.*384 tokens/);
});

test('a model that ignores its padding mask is scored one text at a time', async () => {
  const { engine: careless } = faultyEngine(`
from transformers.models.t5.modeling_t5 import T5Stack
forward = T5Stack.forward
T5Stack.forward = lambda self, **inputs: forward(self, **{**inputs, "attention_mask": None})`);
  const { grid, note } = await careless.score(await pin(t5, careless), CELLS);
  expectGridToMatch(grid, await plain(t5, SIDES));
  expect(note).toMatch(/one text at a time/);
});

test('flan-t5-small scores as alone, in about as many tokens as planned', async () => {
  const flan = await engine.pin({ id: 'google/flan-t5-small', pool: 'default' });
  expect(flan).toMatchObject({ positions: 2048, noPerplexity: true });
  const { grid, tokens } = await engine.score(flan, CELLS);
  expectGridToMatch(grid, await plain(flan.id, SIDES));
  const ratio = estimateTokens(CELLS.frame, [CELLS], flan) / tokens;
  expect(Math.abs(Math.log2(ratio))).toBeLessThan(1);
});
