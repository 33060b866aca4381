import fc from 'fast-check';
import { expect, test } from 'vitest';
import { defaultSeparator, formerSeparator, separatesOtherwise } from '../../../lib/prompts/separator.js';
import { FaultFinder } from '../../../lib/scoring/faults.js';

function faultOf({ input = 'a', prompt = '{word} is', faults = [], evidence, ...settings }: any) {
  const frame = { kind: 'word' as const, maxInputTokens: 100, positions: 356, ...settings };
  const cells = { frame, examples: [{ input, target: 'b' }], prompts: [prompt] };
  return new FaultFinder(cells, { frame, faults }).faultOf(0, 0, evidence);
}

const shown = (input) => [{ input, label: 'b' }];

test.each([
  [{}, undefined],
  [{ faults: ['tokens', 'precision'] }, 'precision'],
  [{ faults: ['cap'], evidence: { transformers: '5.17.0' } }, 'cap'],
  [{ faults: ['cap'], evidence: { transformers: '5.9.0' } }, 'cap'],
  [{ faults: ['cap'], evidence: {} }, 'cap'],
  [{ faults: ['cap'], evidence: { transformers: '5.27.1' } }, undefined],
  [{ faults: ['cap', 'tokens'], evidence: { transformers: '6.0.0' } }, 'tokens'],
  [{ prompt: '{word}「' }, 'separator'],
  [{ prompt: '「{word}」 is' }, undefined],
  [{ prompt: '{word}「', separator: ' ' }, undefined],
  [{ prompt: '{word}「', chat: true }, undefined],
  [{ prompt: '{word}', input: 'あ。' }, 'separator'],
  [{ prompt: '{word}', demonstrations: shown('あ。') }, 'separator'],
  [{ input: 'a '.repeat(200), evidence: { inputTruncated: true } }, 'cut'],
  [{ input: 'a '.repeat(2000), evidence: { inputTruncated: true } }, 'length'],
  [{ input: 'a '.repeat(200), evidence: { inputTruncated: false } }, undefined],
  [{ input: 'a '.repeat(200), evidence: { inputTruncated: true }, positions: undefined }, undefined],
  [{ demonstrations: shown('a '.repeat(40)) }, undefined],
  [{ demonstrations: shown('a '.repeat(60)) }, 'length'],
  [{ demonstrations: shown('a '.repeat(300)) }, 'cut'],
])('case %# has the fault that it should', (settings, fault) => {
  expect(faultOf(settings)).toBe(fault);
});

test('the separator has changed only in texts that are marked for it', () => {
  const contexts = fc.string({ unit: fc.constantFrom(...'a "\'(“«「」：„¿\n犬🐕'), maxLength: 3 });
  const property = fc.property(
    contexts,
    (context) => separatesOtherwise(context) || defaultSeparator(context) === formerSeparator(context),
  );
  fc.assert(property, { seed: 1, numRuns: 5000 });
});
