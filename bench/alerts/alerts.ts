// Measures how often a comparison alerts, by today's rule and by the second release's. docs/verdicts.md has the method.
import { formatRows } from '../../cli/print/table.js';
import type { MeasuredTask } from '../../lib/analysis/measured-task.js';
import type { PairedRows } from '../../lib/comparison/paired-rows.js';
import { range } from '../../lib/lists.js';
import { percent } from '../../lib/wording.js';
import { show, type Bench } from '../setup.js';
import { isText, lossOf, realCells, type Cells } from './cells.js';
import { alertedBefore, alerts, drawn, paired, pick } from './draws.js';
import { ROWS } from './glosses.js';

const TRIALS = 1000;
/** The most rows that one figure draws in all. */
const MOST_ROWS = 12e6;

export async function alertRates(bench: Bench, { keep = bench.folder }: { keep?: string }): Promise<void> {
  const cells = await realCells(bench, keep);
  falseAlarms(cells);
  damage(cells);
}

/** The share of comparisons that alert now, and in brackets before. */
function rates(trials: number, draw: (trial: number) => PairedRows[]): string {
  let [now, before] = [0, 0];
  for (const trial of range(trials)) {
    const tasks = draw(trial);
    now += Number(alerts(tasks));
    before += Number(alertedBefore(tasks));
  }
  return `${percent(now / trials)}% (${percent(before / trials)}%) of ${trials}`;
}

function falseAlarms({ pythia, noisy }: Cells): void {
  const pairs = noisy.map((model) => paired(pythia, model).filter((task) => !isText(task)));
  for (const how of ['swapped', 'centred'] as const) {
    // Skew misleads a t-test in small samples.
    const sizes = how === 'swapped' ? [30, 100, 1000] : [30, 100];
    const rows = [1, 6, 60].map((tasks) => [
      String(tasks),
      ...sizes.map((examples) =>
        rates(Math.min(TRIALS, MOST_ROWS / tasks / examples), (trial) =>
          range(tasks).map((task) => drawn(pick(pairs)[(trial + task) % pairs[0].length], examples, how)),
        ),
      ),
    ]);
    console.log(
      `\nFalse alarms, with the rows ${how}\n${formatRows([['Tasks', ...sizes.map((size) => `${size} examples`)], ...rows])}`,
    );
  }
  const twins = noisy.flatMap((base) => noisy.filter((run) => run !== base).map((run) => paired(base, run)));
  show(
    '\nalerts between two copies with as much noise',
    rates(twins.length, (trial) => twins[trial]),
  );
  show(
    'the same, by the text alone',
    rates(twins.length, (trial) => twins[trial].filter(isText)),
  );
}

function damage({ pythia, noisy }: Cells): void {
  const rises = noisy.map(
    (model) => lossOf(model.find(isText) as MeasuredTask) / lossOf(pythia.find(isText) as MeasuredTask) - 1,
  );
  show('\nthe noise raises the validation loss by', `${rises.map(percent).join('%, ')}%`);
  const pairs = noisy.map((model) => paired(pythia, model));
  show(
    'caught, on the rows as they are',
    rates(pairs.length, (trial) => pairs[trial]),
  );
  const suites: [string, (task: PairedRows) => boolean, number][] = [
    ['six tasks and the text', () => true, ROWS],
    ['the six tasks alone', (task) => !isText(task), ROWS],
    ['six tasks of 30 rows alone', (task) => !isText(task), 30],
    ['the three classification tasks alone', ({ kind }) => kind === 'classification', ROWS],
    ['the text alone', isText, ROWS],
  ];
  for (const [name, isUsed, examples] of suites) {
    const draw = (trial: number) =>
      pairs[trial % pairs.length]
        .filter(isUsed)
        .map((task) => drawn(task, isText(task) ? task.score.length : examples, 'as it is'));
    show(`caught by ${name}, with the rows drawn anew`, rates(TRIALS, draw));
  }
}
