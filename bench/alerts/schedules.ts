// Measures which nights of a schedule alert, by today's rule and by the second release's. docs/verdicts.md has the method.
import type { MeasuredTask } from '../../lib/analysis/measured-task.js';
import { scoreEvidence } from '../../lib/comparison/evidence.js';
import { range } from '../../lib/lists.js';
import { cellPrediction, gridPart } from '../../lib/scoring/grid.js';
import { show, type Bench } from '../setup.js';
import { lossOf, realCells, type Cells, type Model } from './cells.js';
import { paired, RULES } from './draws.js';
import { alertingNights } from './nights.js';

/** A decline passes the limit on its fifth night. */
const [NIGHTS, PASSES] = [8, 5];

export async function nightlyAlerts(bench: Bench, { keep = bench.folder }: { keep?: string }): Promise<void> {
  const cells = await realCells(bench, keep);
  for (const name of ['healthy', 'spoilt'] as const) {
    const models = cells[name];
    const { now, before } = await alertingNights(bench.folder, models);
    const steps = (nights: number[]): string =>
      nights.map((night) => models[night][0].model.trainingStep).join(', ') || 'none';
    const losses = models.map(([text]) => lossOf(text).toFixed(2));
    show(`${name} training, validation loss`, losses.join(' '));
    show(`${name} training, alerts at the steps`, `${steps(now)}. Before: ${steps(before)}`);
  }
  await declines(bench, cells);
}

async function declines({ folder }: Bench, { pythia, noisy }: Cells): Promise<void> {
  const quarter = RULES.maxDrop / 4;
  /** The cells go in a straight line towards a noisy copy's, so that each task's score falls by a quarter each night. */
  const towards = (tasks: number[]) => (model: Model) => {
    const pairs = paired(pythia, model);
    const steps = tasks.map((task) => quarter / scoreEvidence(pairs[task].score, pairs[task].kind).fall);
    return range(NIGHTS + 1).map((night) =>
      tasks.map((task, at) => between(pythia[task], model[task], night * steps[at])),
    );
  };
  const [text, words, classes] = ['text', 'word', 'classification'].map((kind) =>
    pythia.findIndex((task) => task.kind === kind),
  );
  const losing = (rows: number): Model[] =>
    range(NIGHTS + 1).map((night) => [withLosses(pythia[classes], rows, night * quarter)]);
  const cases: [string, Model[][]][] = [
    ['six tasks and the text', noisy.map(towards([...pythia.keys()]))],
    ['the text alone', noisy.map(towards([text]))],
    ['the word task alone', noisy.map(towards([words]))],
    ['accuracy alone, on 1000 rows', [losing(1000)]],
    ['accuracy alone, on 200 rows', [losing(200)]],
  ];
  console.log(`\nThe nights that alert, of a decline that passes the limit on night ${PASSES} of ${NIGHTS}`);
  for (const [name, schedules] of cases) {
    const found = [];
    for (const models of schedules) found.push(await alertingNights(folder, models));
    const listed = (nights: number[][]): string => nights.map((own) => own.join('+') || 'none').join(', ');
    show(
      name,
      `${listed(found.map(({ now }) => now))}. Before: ${listed(found.map(({ before }) => before))}`,
    );
  }
}

function between(from: MeasuredTask, to: MeasuredTask, share: number): MeasuredTask {
  const labelLogprobs = from.grid.labelLogprobs.map(
    (score, at) => score + share * (to.grid.labelLogprobs[at] - score),
  );
  return { ...from, grid: { ...from.grid, labelLogprobs } };
}

/** A task's rows, repeated as new ones, of which a share turn wrong. No right answer's score changes. */
function withLosses(task: MeasuredTask, examples: number, share: number): MeasuredTask {
  const sources = range(examples).map((row) => row % task.grid.examples);
  const rows = sources.map((source, row) => ({ ...task.sample.rows[source], input: String(row) }));
  const grid = gridPart(task.grid, sources, [0]);
  const right = range(examples).filter((row) => cellPrediction(grid, row) === rows[row].gold);
  for (const row of right.slice(0, Math.round(share * examples)))
    grid.labelLogprobs[row * grid.labels + ((Number(rows[row].gold) + 1) % grid.labels)] = 0;
  return { ...task, sample: { ...task.sample, rows }, grid };
}
