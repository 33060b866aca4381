// Replays the race over many orders of a finished sweep's cells, each with all prompts or with a draw of them:
//   npx tsx bench/racing.ts STORE RUN [ORDERS] [PROMPTS]
import { createHash } from 'node:crypto';
import { randomLcg } from 'd3-random';
import { mean, quantile, shuffle } from 'simple-statistics';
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

const [store, id, orders = '200', drawn = 'Infinity'] = process.argv.slice(2);
if (!id) throw new Error('Usage: tsx bench/racing.ts STORE RUN [ORDERS] [PROMPTS]');

const best = ({ selected }: Selection) => selected.map(({ prompt }) => prompt);
const percent = (share: number) => `${(100 * share).toFixed(1)}%`;

/** Like a sample with another seed: labelled rows first, each group in the order of a hash. */
function shuffled(measured: MeasuredTask, seed: number): MeasuredTask {
  const keys = measured.sample.rows.map(
    ({ gold, target }, row) =>
      Number((gold ?? target) === undefined) + createHash('sha256').update(`${seed}\n${row}`).digest('hex'),
  );
  const rows = range(keys.length).sort((a, b) => (keys[a] < keys[b] ? -1 : 1));
  const prompts = shuffle(range(measured.grid.prompts), randomLcg(1000 * seed + 1)).slice(0, Number(drawn));
  return measuredPart(measured, { rows, prompts });
}

function replay(measured: MeasuredTask): {
  found: string[];
  whole: Selection;
  cells: number;
  stated: boolean;
} {
  const steps = racedSelection(measured, SPEC);
  const asked: Part[] = [];
  let step = steps.next();
  for (; !step.done; step = steps.next()) asked.push(step.value);
  const cells = sumOf(withoutOverlap(asked), ({ rows, prompts }) => rows.length * prompts.length);
  return {
    found: best(step.value),
    whole: wholeSelection(measured, SPEC, null),
    cells,
    stated: step.value.errorRate !== undefined,
  };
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
    'States a rate',
    'Same three',
    'Same order',
    'Cells: median',
    '95th',
    'most',
    'Share',
  ],
];
for await (const measured of measuredTasks(run, await run.summary())) {
  const [prompts, { examples }] = [Math.min(measured.grid.prompts, Number(drawn)), measured.grid];
  const races = range(Number(orders)).map((seed) => replay(shuffled(measured, seed)));
  const share = (holds: (prompt: string, index: number, truth: string[]) => boolean) =>
    percent(
      mean(races.map(({ found, whole }) => Number(found.every((own, at) => holds(own, at, best(whole)))))),
    );
  const cells = races.map((race) => race.cells);
  table.push([
    measured.model.id,
    [measured.task, measured.language].join(' ').trim(),
    `${prompts} × ${examples}`,
    percent(mean(races.map(({ found, whole }) => Number(isWithinTolerance(found, whole))))),
    percent(mean(races.map(({ stated }) => Number(stated)))),
    share((prompt, _, truth) => truth.includes(prompt)),
    share((prompt, index, truth) => truth[index] === prompt),
    ...quantile(cells, [0.5, 0.95, 1]).map((count) => count.toFixed(0)),
    percent(mean(cells) / (prompts * examples)),
  ]);
}
console.log(`${orders} orders each. Share is the mean, and counts the cells that compare the selectors.`);
console.log(formatRows(table, [2, 3, 4, 5, 6, 7, 8, 9, 10]));
