// Replays the race over many orders of a finished sweep's cells:
//   npx tsx bench/racing.ts STORE RUN [ORDERS]
import { createHash } from 'node:crypto';
import { mean, quantile } from 'simple-statistics';
import { formatRows } from '../cli/print/table.js';
import { openRun } from '../client/results.js';
import { measuredPart, type MeasuredTask, type Part } from '../lib/analysis/measured-task.js';
import { range, sumOf } from '../lib/lists.js';
import { DEFAULT_TOLERANCE } from '../lib/selection/choices.js';
import { racedSelection } from '../lib/selection/raced-selection.js';
import { wholeSelection, type Selection } from '../lib/selection/selection.js';
import { measuredTasks } from '../runs/results/measure.js';
import { withoutOverlap } from '../runs/select/race.js';

const SPEC = {
  k: 3,
  by: 'perplexity',
  calibration: 'none',
  raced: true,
  tolerance: DEFAULT_TOLERANCE,
} as const;

const [store, id, orders = '200'] = process.argv.slice(2);
if (!id) throw new Error('Usage: tsx bench/racing.ts STORE RUN [ORDERS]');

const best = ({ selected }: Selection) => selected.map(({ prompt }) => prompt);
const percent = (share: number) => `${(100 * share).toFixed(1)}%`;

/** Like a sample with another seed: labelled rows first, each group in the order of a hash. */
function shuffled(measured: MeasuredTask, seed: number): MeasuredTask {
  const keys = measured.sample.rows.map(
    ({ gold, target }, row) =>
      Number((gold ?? target) === undefined) + createHash('sha256').update(`${seed}\n${row}`).digest('hex'),
  );
  const rows = range(keys.length).sort((a, b) => (keys[a] < keys[b] ? -1 : 1));
  return measuredPart(measured, { rows, prompts: range(measured.grid.prompts) });
}

function replay(measured: MeasuredTask): { found: string[]; cells: number } {
  const steps = racedSelection(measured, SPEC);
  const asked: Part[] = [];
  let step = steps.next();
  for (; !step.done; step = steps.next()) asked.push(step.value);
  const cells = sumOf(withoutOverlap(asked), ({ rows, prompts }) => rows.length * prompts.length);
  return { found: best(step.value), cells };
}

/** What a race promises: no prompt that it found is much worse than the best of those that it had not yet found. */
function isWithinTolerance(found: string[], { ranking }: Selection): boolean {
  return found.every((own, rank) => {
    const rest = ranking.filter(({ prompt }) => !found.slice(0, rank).includes(prompt));
    return rest.some(({ prompt, value }) => prompt === own && value <= (1 + SPEC.tolerance) * rest[0].value);
  });
}

const run = await openRun(id, { store });
const table = [
  [
    'Model',
    'Task',
    'Prompts × rows',
    'Within tolerance',
    'Same three',
    'Same order',
    'Cells: median',
    '95th',
    'most',
    'Share',
  ],
];
for await (const measured of measuredTasks(run, await run.summary())) {
  const { prompts, examples } = measured.grid;
  const whole = wholeSelection(measured, SPEC, null);
  const truth = best(whole);
  const races = range(Number(orders)).map((seed) => replay(shuffled(measured, seed)));
  const share = (holds: (prompt: string, index: number) => boolean) =>
    percent(mean(races.map(({ found }) => Number(found.every(holds)))));
  const cells = races.map((race) => race.cells);
  table.push([
    measured.model.id,
    [measured.task, measured.language].join(' ').trim(),
    `${prompts} × ${examples}`,
    percent(mean(races.map(({ found }) => Number(isWithinTolerance(found, whole))))),
    share((prompt) => truth.includes(prompt)),
    share((prompt, index) => truth[index] === prompt),
    ...quantile(cells, [0.5, 0.95, 1]).map((count) => count.toFixed(0)),
    percent(mean(cells) / (prompts * examples)),
  ]);
}
console.log(`${orders} orders each. Share is the mean, and counts the cells that compare the selectors.`);
console.log(formatRows(table, [2, 3, 4, 5, 6, 7, 8, 9]));
