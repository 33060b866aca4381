import { expect, test } from 'vitest';
import { nextWait } from '../../workflows/pool-lock.js';

const HOUR_MS = 3_600_000;
/** A refused child, a signal and a timer, each with its workflow task. Temporal ends a workflow at 51,200. */
const EVENTS_A_TRY = 16;

test('a sweep can wait ten years for a pool, and at first looks every five minutes', () => {
  let tries = 0;
  for (let waited = 0; waited < 10 * 365 * 24 * HOUR_MS; waited += nextWait(waited)) tries++;
  expect(tries * EVENTS_A_TRY).toBeLessThan(10_240);
  expect([0, 4 * HOUR_MS].map(nextWait)).toEqual([5000, 300_000]);
});
