import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  correlate,
  correlateHoldingFixed,
  correlateWithInterval,
  pValue,
} from '../../../lib/analysis/correlation.js';
import { printedValue } from '../../../lib/report/paper/models.js';
import { TRANSLATION } from '../../../lib/report/paper/numbers.js';

const column = (name: string, ...values: number[]) => ({ name, values });

test('with 118 prompts, the paper’s Table 6 has exactly the two exceptions that its caption names', () => {
  const exceptions = Object.entries(TRANSLATION).flatMap(([model, rows]) =>
    Object.entries(rows).flatMap(([language, row]) =>
      row!
        .map((printed, method) => ({ model, language, method, p: pValue(printedValue(printed), 116) }))
        .filter(({ p }) => p >= 0.05 / Object.keys(rows).length),
    ),
  );
  expect(exceptions).toEqual([
    { model: 'BLOOM 176B', language: 'cat', method: 0, p: expect.closeTo(0.0089, 4) },
    { model: 'BLOOM 176B', language: 'jpn', method: 1, p: expect.closeTo(0.0045, 4) },
  ]);
});

test.each([
  ['pearson', 0],
  ['spearman', 1 / 3],
] as const)('%s of three prompts on a line is exactly ±1, with p = %d', (method, p) => {
  const x = column('x', 0.1, 0.2, 0.7);
  expect(correlate(method, x, column('y', 0.3, 0.6, 2.1))).toEqual({ r: 1, p });
  expect(correlate(method, x, column('y', -0.3, -0.6, -2.1))).toEqual({ r: -1, p });
});

test('a perfect order never has a Spearman’s p of 0', () => {
  const ten = column('x', 0, 1, 2, 3, 4, 5, 6, 7, 8, 9);
  expect(correlate('spearman', ten, ten).p).toBe(2 / 3_628_800);
  const four = column('x', 1, 2, 3, 4);
  expect(
    correlateHoldingFixed('spearman', four, four, column('length', 2, 1, 4, 3)).p,
  ).toBeGreaterThanOrEqual(1 / 24);
});

test('an undefined correlation gives its reason', () => {
  const x = column('perplexity', 1, 2, 4, 8);
  const y = column('score', 3, 1, 2, 5);
  const because = (reason: string) => ({ r: null, p: null, reason });
  expect(correlateWithInterval('pearson', column('x', 1, 2), column('y', 2, 1))).toEqual(
    because('fewer than 3 prompts'),
  );
  // The mean of these is not exactly 0.1, so their variance is not exactly 0.
  expect(correlate('pearson', column('x', 1, 2, 3), column('accuracy', 0.1, 0.1, 0.1))).toEqual(
    because('every prompt has the same accuracy'),
  );
  expect(correlateHoldingFixed('spearman', x, y, column('length', 9, 7, 6, 2))).toEqual(
    because('length alone decides perplexity'),
  );
});

test('holding a constant length fixed changes nothing', () => {
  const [x, y] = [column('x', 1, 2, 4, 8), column('y', 3, 1, 2, 5)];
  expect(correlateHoldingFixed('pearson', x, y, column('length', 5, 5, 5, 5))).toEqual(
    correlate('pearson', x, y),
  );
});

test('any columns give r within ±1 and p within 0 to 1, or a reason', () => {
  const value = fc.integer({ min: -2, max: 2 }).map((tenths) => tenths / 10);
  const rows = fc.array(fc.tuple(value, value, value), { maxLength: 7 });
  const property = fc.property(rows, fc.constantFrom('pearson', 'spearman'), (table, method) => {
    const [x, y, z] = [0, 1, 2].map((index) => column('c', ...table.map((row) => row[index])));
    for (const found of [correlate(method, x, y), correlateHoldingFixed(method, x, y, z)]) {
      if (found.r === null) expect(found.reason).not.toBe('');
      else expect([Math.abs(found.r) <= 1, found.p >= 0, found.p <= 1]).toEqual([true, true, true]);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
