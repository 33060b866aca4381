import { readFileSync } from 'node:fs';
import { randomLcg, randomNormal } from 'd3-random';
import { expect, test } from 'vitest';
import { softmax } from '../../../lib/ensemble/softmax.js';
import { highest, lowest, range } from '../../../lib/lists.js';
import { packagePath } from '../../../lib/paths.js';
import { ShareTally } from '../../../lib/summary/class-shares.js';

/** Made by test/reference/share_values.py. */
const reference = JSON.parse(readFileSync(packagePath('test/fixtures/shares.json'), 'utf8'));

function tallyOf(probabilities, golds) {
  const tally = new ShareTally(['a', 'b', 'c']);
  probabilities.forEach((own, row) => tally.add(own, highest(own, 1)[0], golds[row]));
  return tally;
}

/** A file of 300 rows whose probabilities favour the second class too much. */
function madeUp(random, strength) {
  const normal = randomNormal.source(random)();
  const golds = range(300).map(() =>
    [0.75, 0.96, 1].findIndex(
      (
        (own) => (end) =>
          own < end
      )(random()),
    ),
  );
  const probabilities = golds.map((gold) =>
    softmax([0, 1, 0].map((lean, at) => lean + strength * Number(at === gold) + normal())),
  );
  return {
    golds,
    probabilities,
    truth: range(3).map((own) => golds.filter((gold) => gold === own).length / 300),
  };
}

test.each(reference)(
  'the shares and intervals are those of ppi-python: %#',
  ({ probabilities, golds, shares, intervals }) => {
    const close = (value) => expect.closeTo(value, 4);
    expect(tallyOf(probabilities, golds).result()).toMatchObject(
      shares.map((share, at) => ({ share: close(share), interval: intervals[at].map(close) })),
    );
  },
);

test.each([
  [15, 3],
  [15, 0],
  [50, 3],
  [50, 0],
])(
  'with %i labels and a strength of %i, the intervals hold, also for a class of 4%',
  (labelled, strength) => {
    const random = randomLcg(0.5);
    const files = range(300).map(() => madeUp(random, strength));
    const found = files.map(({ probabilities, golds }) =>
      tallyOf(probabilities, golds.slice(0, labelled)).result(),
    );
    for (const label of range(3)) {
      const held = found.filter(
        ({ [label]: { interval } }, at) =>
          interval && interval[0] <= files[at].truth[label] && files[at].truth[label] <= interval[1],
      );
      expect(held.length / files.length).toBeGreaterThan(0.88);
    }
  },
);

test('rows that were picked give no interval, and a file that is all labelled its exact shares', () => {
  const { golds, probabilities, truth } = madeUp(randomLcg(0.5), 3);
  const leastCertain = lowest(
    probabilities.map((own) => Math.max(...own)),
    20,
  );
  const ofEach = range(3).flatMap((own) =>
    range(300)
      .filter((row) => golds[row] === own)
      .slice(0, 6),
  );
  for (const picked of [leastCertain, ofEach]) {
    const tally = tallyOf(
      probabilities,
      golds.map((gold, row) => (picked.includes(row) ? gold : undefined)),
    );
    expect([tally.isSelective, tally.result()[0].interval]).toEqual([true, undefined]);
  }
  expect(
    tallyOf(probabilities, golds)
      .result()
      .map(({ share }) => share),
  ).toEqual(truth);
});
