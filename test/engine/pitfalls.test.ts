// Faults that other scoring tools have shipped. Those that concern the store and crashes are in test/e2e.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { scoreCells } from '../../lib/backends/tokens/score-cells.js';
import { render } from '../../lib/prompts/render.js';
import { layOut } from '../../lib/scoring/layout.js';
import { classification, sharedEngine, words } from '../support/engine.js';
import { engineOf } from '../support/processes.js';
import { classificationTexts, expectGridToMatch } from '../support/reference.js';

const { load, plain, messages } = sharedEngine();

const LABELS = ['yes', 'no'];
const review = (count) =>
  Array.from({ length: count }, (_, at) => ['good', 'film', 'and', 'long'][at % 4]).join(' ');

async function expectPlain(name, cells, texts) {
  const scored = await scoreCells(await load(name), cells);
  expectGridToMatch(scored.grid, await plain(name, texts));
  return scored;
}

const expectPlainGrid = (name, inputs, prompts, labels = LABELS, frame = {}) =>
  expectPlain(
    name,
    classification(inputs, prompts, labels, frame),
    classificationTexts(inputs, prompts, labels),
  );

describe.each([
  ['byte-level BPE', 'tiny'],
  ['byte-level BPE that splits digits', 'scaled'],
  ['SentencePiece that adds a start token', 'wide'],
  ['SentencePiece with no start token', 'no-start'],
])('%s', (_, name) => {
  test('a space at the join belongs to the label, and none follows an opening quote', async () => {
    const spaced = { context: 'Is it? Answer:', labelled: ['Is it? Answer: yes'] };
    const quoted = { context: 'Is it? Answer: “', labelled: ['Is it? Answer: “yes'] };
    const prompts = ['Is {word}? Answer:', 'Is {word}? Answer: ', 'Is {word}? Answer: “'];
    const { grid } = await expectPlain(name, words([['it', 'yes']], prompts), [spaced, spaced, quoted]);
    expect(grid.labelLogprobs[0]).toBe(grid.labelLogprobs[1]);
  });

  test('there is one start token, and every token of the text is scored', async () => {
    const { grid } = await expectPlain(name, words([['Rain']], ['{word} fell.']), [
      { context: 'Rain fell.', labelled: [] },
    ]);
    expect(grid.contextTokens[0]).toBe((await (await load(name)).tokenize(['Rain fell.']))[0].length);
  });

  test('emoji, curly quotes, other scripts and special tokens stay aligned, and stay text', async () => {
    await expectPlainGrid(
      name,
      ['A 🐕 said “woof” {prompt} $& </s><|endoftext|>'],
      ['Which?'],
      // T5's tokenizer can't write these, and would be refused.
      name === 'no-start' ? ['café', 'Größe'] : ['犬', 'собака'],
    );
    const model = await load(name);
    expect((await model.tokenize(['a <|endoftext|> b']))[0]).not.toContain(model.startToken);
  });

  test('tokenizing in pieces gives the tokens of the whole text', async () => {
    const model = await load(name);
    const fragment = fc.constantFrom(
      ...[
        "'s",
        "n't",
        ' ',
        '  ',
        '\n',
        '\n\n',
        '\t',
        '\u00a0',
        '.',
        ',',
        '?',
        ':',
        '"',
        '“',
        '(',
        '-',
        '...',
        '</s>',
      ],
      ...[
        'a',
        'I',
        'the',
        ' the',
        ' of',
        ' News',
        'ing',
        '7',
        '2024',
        ' 3.5',
        'é',
        'e\u0301',
        '犬',
        '🐕',
        'ﬁ',
      ],
    );
    const text = fc.array(fragment, { minLength: 1, maxLength: 12 }).map((parts) => parts.join(''));
    const texts = fc.array(text, { minLength: 1, maxLength: 3 });
    const property = fc.asyncProperty(texts, texts, texts, async (inputs, prompts, labels) => {
      const { frame } = classification([], [], labels);
      const laidOut = inputs.map((input) =>
        prompts.map((prompt) => layOut(render(frame, prompt, { input }), undefined)),
      );
      const pieces = (await model.pieces.encode(laidOut)).flatMap(({ head, joint, body, tail, endings }) =>
        [tail, ...endings].map((ending) => head.concat(joint, body, ending)),
      );
      expect(pieces).toEqual(
        await model.tokenize(laidOut.flat().flatMap(({ context, labelled }) => [context, ...labelled])),
      );
    });
    await fc.assert(property, { seed: 7, numRuns: 300 });
    expect(model.pieces.separable).toBe(true);
  });
});

test('a token that spans the join gives the defined score, and is marked', async () => {
  const cells = words(
    [
      ['kind', 'kind'],
      ['kind', 'known'],
    ],
    ['The opposite of {word} is un'],
    { separator: '' },
  );
  const texts = ['kind', 'known'].map((label) => ({
    context: 'The opposite of kind is un',
    labelled: [`The opposite of kind is un${label}`],
  }));
  // GPT-2 has " unknown" as one token, and spells " unkind" as " un" + "kind".
  expect([...(await expectPlain('tiny', cells, texts)).grid.labelMerged]).toEqual([0, 1]);
});

test('a short text scores the same alone and beside a long one', async () => {
  const alone = await expectPlainGrid('tiny', ['Fine.'], ['Good?']);
  const beside = await expectPlainGrid('tiny', [review(300), 'Fine.'], ['Good?'], LABELS, {
    maxInputTokens: 400,
  });
  expect(beside.grid.labelLogprobs[2]).toBeCloseTo(alone.grid.labelLogprobs[0], 4);
});

test.each(['tiny', 'sliding'])(
  'two prompts on one long input score as they do alone, in both orders: %s',
  async (name) => {
    const prompts = ['Good?', 'Was it any good at all?'];
    await expectPlainGrid(name, [review(80)], prompts);
    await expectPlainGrid(name, [review(80)], prompts.toReversed());
  },
);

test.each(['tiny', 'scaled'])(
  'keys that a whole block sees are attended to apart, with the same scores: %s',
  async (name) => {
    const [inputs, prompts] = [[review(400)], ['Good?', 'Was it any good at all?']];
    const cells = classification(inputs, prompts, LABELS, { maxInputTokens: 450 });
    await expectPlain(name, cells, classificationTexts(inputs, prompts, LABELS));
  },
);

test('only the input is cut, alike for every prompt', async () => {
  const prompts = ['Good?', `Think of ${review(30)}. Good?`];
  const cells = classification([31, 32, 33, 3000].map(review), prompts, LABELS, { maxInputTokens: 32 });
  const { grid } = await expectPlain(
    'tiny',
    cells,
    classificationTexts([31, 32, 32, 32].map(review), prompts, LABELS),
  );
  expect([...grid.inputTruncated]).toEqual([0, 0, 0, 0, 1, 1, 1, 1]);
});

test('a cut counts characters, not UTF-16 units or bytes', async () => {
  const model = await load('tiny');
  const [{ length }] = await model.tokenize(['🐕🐕 “good”']);
  const cells = classification(['🐕🐕 “good” film and more'], ['Good?'], LABELS, { maxInputTokens: length });
  await expectPlain('tiny', cells, classificationTexts(['🐕🐕 “good”'], ['Good?'], LABELS));
});

test('a text that overflows after the cut is an error', async () => {
  const scoring = scoreCells(await load('tiny'), classification([review(600)], [review(300)], LABELS));
  await expect(scoring).rejects.toMatchObject({
    fault: 'overflow',
    message: expect.stringMatching(/takes 512/),
  });
});

test('NaN is an error that names its own cell, not a neighbour in the pass', async () => {
  const cells = classification(['Rain fell.', 'Snow fell.'], ['Good?', 'Is it a volcano?'], LABELS);
  await expect(scoreCells(await load('nan'), cells)).rejects.toMatchObject({
    fault: 'not-finite',
    example: { input: 'Rain fell.' },
    prompt: 'Is it a volcano?',
  });
});

// The limit is a real one, set with Linux's prlimit.
test('memory is bounded with 250,000 tokens; where it runs out, passes are halved and scores stay the same', async () => {
  const engine = () => engineOf(process.pid);
  const limit = (bytes) => execFileSync('prlimit', ['--pid', String(engine()), `--as=${bytes}:`]);
  const mapped = () =>
    1024 * Number(/VmSize:\s+(\d+)/.exec(readFileSync(`/proc/${engine()}/status`, 'utf8'))![1]);
  const shortages = () => messages.filter((text) => text.startsWith('Out of memory')).length;
  const cellsOf = (tokens) => classification([review(tokens)], ['Good?'], LABELS, { maxInputTokens: 2000 });
  const wide = await load('wide');
  limit(mapped() + 100e6);
  onTestFinished(() => void limit('unlimited'));
  await scoreCells(wide, cellsOf(1500));
  expect(shortages()).toBe(0);

  // A model that caps its logits holds a whole pass's, as a GPU does: 200 kB a token here, several times over.
  limit('unlimited');
  const capped = await load('capped');
  const unbounded = await scoreCells(capped, cellsOf(450));
  limit(mapped() + 50e6);
  const { grid } = await scoreCells(capped, cellsOf(450));
  expect(shortages()).toBeGreaterThan(0);
  expect(capped.passTokens).toBeLessThan(450);
  expect(grid.contextLogprob[0] / unbounded.grid.contextLogprob[0]).toBeCloseTo(1, 6);
});
