import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { scoreCells } from '../../lib/backends/tokens/score-cells.js';
import { classification, sharedEngine, words } from '../support/engine.js';
import { forestCheck } from '../support/forest.js';
import { classificationTexts, expectGridToMatch } from '../support/reference.js';

// With two threads, passes overlap. The other files' engines have one.
const { engine, load, plain } = sharedEngine({ OMP_NUM_THREADS: '2', OMP_WAIT_POLICY: 'passive' });

const INPUTS = [
  'Rain fell.',
  'Shares of the bank rose 4% after it said that profits had doubled, and analysts cheered.',
];
const PROMPTS = [
  'What is this about?',
  'What is the topic of this short piece of writing, in your own view?',
];
const LABELS = ['World', 'Business', 'science and technology'];

async function expectExact(name, passTokens?) {
  const [model, expected] = await Promise.all([
    load(name),
    plain(name, classificationTexts(INPUTS, PROMPTS, LABELS)),
  ]);
  model.passTokens = passTokens ?? model.passTokens;
  const scored = await scoreCells(model, classification(INPUTS, PROMPTS, LABELS));
  expectGridToMatch(scored.grid, expected);
  return { ...scored, model };
}

describe('scores equal one plain forward pass for each text', () => {
  test.each(['distilbert/distilgpt2', 'HuggingFaceTB/SmolLM2-135M'])('%s, as a tree', async (name) => {
    const { note, model } = await expectExact(name, 80);
    expect(note).toBeUndefined();
    expect(model.pin).toMatchObject({ dtype: 'float32', revision: expect.stringMatching(/^[0-9a-f]{40}$/) });
    const cells = words(
      [
        ['good', 'bad'],
        ['early', 'belated'],
      ],
      ['The opposite of “{word}” is “', '{Word} is not'],
    );
    const expected = await plain(name, [
      { context: 'The opposite of “good” is “', labelled: ['The opposite of “good” is “bad'] },
      { context: 'Good is not', labelled: ['Good is not bad'] },
      { context: 'The opposite of “early” is “', labelled: ['The opposite of “early” is “belated'] },
      { context: 'Early is not', labelled: ['Early is not belated'] },
    ]);
    expectGridToMatch((await scoreCells(model, cells)).grid, expected);
  });

  test.each(['opt', 'opt-350m', 'bloom', 'scaled', 'capped', 'sliding', 'sinks', 'experts'])(
    '%s, as a tree in one pass and in many',
    async (name) => {
      const whole = await expectExact(name);
      const split = await expectExact(name, 7);
      expect([whole.note, split.note]).toEqual([undefined, undefined]);
      expect(split.tokens).toBe(whole.tokens);
      expect(await whole.model.verdictPast(48)).toMatchObject({ path: 'tree' });
    },
  );

  test.each(['local', 'recurrent', 'hybrid'])(
    '%s, from copies of its state, in large passes and small',
    async (name) => {
      const texts = classificationTexts(INPUTS, PROMPTS, LABELS).flatMap(({ labelled }) => labelled);
      await expectExact(name, 7);
      const { model, note, tokens } = await expectExact(name, 96);
      expect([(await model.verdictPast(256)).path, note]).toEqual(['states', undefined]);
      const contexts = await model.tokenize(texts.filter((text) => text.endsWith('technology')));
      expect(tokens).toBeLessThan(contexts.flat().length);
    },
  );

  test.each([
    ['batches', /in batches of whole texts.*switched off/],
    ['alone', /one text at a time.*switched off/],
  ])('a model that the probe sends down the path "%s" says so', async (path, note) => {
    const verdict = vi
      .spyOn(await load('capped'), 'verdictPast')
      .mockResolvedValue({ path, fault: 'switched off' });
    onTestFinished(() => verdict.mockRestore());
    for (const passTokens of [768, 16]) expect((await expectExact('capped', passTokens)).note).toMatch(note);
  });
});

test.each([
  ['capped', ['tree', 'states', 'batches']],
  ['recurrent', ['states']],
  ['tiny', ['tree', 'states', 'batches', 'alone']],
])('%s scores a forest with few edges, and flags its top tokens, by %s', async (name, paths) => {
  const model = await load(name);
  // That is one token more than its positions.
  const check = await forestCheck((texts) => plain(name, texts), name === 'tiny' ? 513 : 60);
  for (const passTokens of [768, name === 'tiny' ? 200 : 24]) {
    model.passTokens = passTokens;
    for (const path of paths) await check((tree) => model.scoreBy(path, tree));
  }
});

test('each distinct token is computed once', async () => {
  const model = await load('tiny');
  const texts = classificationTexts(INPUTS, PROMPTS, LABELS).flatMap(({ labelled }) => labelled);
  const prefixes = (await model.tokenize(texts)).flatMap((ids) =>
    ids.map((_, length) => ids.slice(0, length).join()),
  );
  expect((await scoreCells(model, classification(INPUTS, PROMPTS, LABELS))).tokens).toBe(
    new Set(prefixes).size,
  );
});

test('one text at a time, every token of every text is counted', async () => {
  const model = await load('tiny');
  const verdict = vi.spyOn(model, 'verdictPast').mockResolvedValue({ path: 'alone' });
  onTestFinished(() => verdict.mockRestore());
  const texts = classificationTexts(INPUTS.slice(0, 2), ['Good?', 'Bad?'], ['yes', 'no']);
  // Each label is one token, so a cell is one pass over the start token and its context.
  const contexts = await model.tokenize(texts.map(({ context }) => context));
  const { tokens } = await scoreCells(
    model,
    classification(INPUTS.slice(0, 2), ['Good?', 'Bad?'], ['yes', 'no']),
  );
  expect(tokens).toBe(contexts.flat().length + contexts.length);
});

test.each([
  ['FacebookAI/xlm-roberta-base', /doesn't predict text left to right/],
  ['not a model id', /the Hub has no such model/],
])('%s is refused before any weights load', async (id, message) => {
  const refusal = { name: 'ModelError', message: expect.stringMatching(message) };
  await expect(engine.pin({ id, pool: 'default' })).rejects.toMatchObject(refusal);
});
