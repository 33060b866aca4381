import { afterEach, expect, test, vi } from 'vitest';
import { describeProgress } from '../../cli/print/progress.js';
import { ProgressWatcher, rateOf } from '../../client/temporal/progress.js';
import { addTally, emptyTally } from '../../workflows/progress.js';

afterEach(() => void vi.useRealTimers());

test('a race gives its time left as a range, from this round to the longest that it may take', () => {
  vi.useFakeTimers();
  const lines: string[] = [];
  const watcher = new ProgressWatcher(5000, { onEvent: (event) => lines.push(describeProgress(event)) });
  // A cell is one unit of work, and takes a second.
  const report = (computed, longest) => {
    vi.setSystemTime(computed * 1000);
    const tally = { ...emptyTally(), computed, work: computed, tokens: 20 * computed, needed: 100, longest };
    watcher.report({ tally, goal: { missing: 100, work: 100 } });
  };
  for (const computed of [10, 85, 100]) report(computed, { cells: 580, laterWork: 480 });
  report(100, undefined);
  expect(lines).toEqual([
    '10 of at most 580 cells',
    '85 of at most 580 cells, 15 s to 8 min left, 20 tokens/s',
    '100 of at most 580 cells, up to 8 min left, 20 tokens/s',
    '100 of 100 cells, 20 tokens/s',
  ]);
});

test('progress never goes backwards, where a later stage counts too many cells as missing', () => {
  const done: number[] = [];
  const watcher = new ProgressWatcher(900, { onEvent: ({ cells }: any) => done.push(cells.done) });
  for (const [needed, missing, computed] of [
    [300, 300, 300],
    [900, 1000, 300],
    [900, 1000, 500],
  ])
    watcher.report({ tally: { ...emptyTally(), needed, computed }, goal: { missing, work: 1 } });
  expect(done).toEqual([300, 300, 400]);
});

test("a status's rate counts from the first stored shard until now", () => {
  vi.useFakeTimers({ now: 30_000 });
  const tally = emptyTally();
  const report = { run: 'a', children: [], tally, goal: { missing: 9, work: 900 } };
  addTally(tally, { tokens: 50, work: 100, first: { time: 20_000, tokens: 50, work: 100 } });
  expect(rateOf(report)).toEqual({});
  addTally(tally, { tokens: 400, work: 200, first: { time: 10_000, tokens: 50, work: 100 } });
  expect(rateOf(report)).toEqual({ tokensPerSecond: 20, secondsLeft: 60 });
});
