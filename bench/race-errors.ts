// Measures how often the race is wrong on made-up pools, and what it costs. It needs no model:
//   npx tsx bench/race-errors.ts
import { formatRows } from '../cli/print/table.js';
import { DEFAULT_TOLERANCE } from '../lib/selection/choices.js';
import { SHAPES, simulate, type Simulation } from './simulated-races.js';

const SIZES = [
  { prompts: 2, rows: 100, races: 1000 },
  { prompts: 5, rows: 2000, races: 300 },
  { prompts: 108, rows: 100, races: 300 },
  { prompts: 10_000, rows: 12, races: 50 },
];
const KS = [1, 3];

const percent = (share: number) => `${(100 * share).toFixed(1)}%`;

const shapes = Object.keys(SHAPES) as Simulation['shape'][];

function printErrors(title: string, pool: Pick<Simulation, 'tolerance' | 'gap'>): void {
  const header = ['Losses', ...SIZES.map(({ prompts, rows }) => `${prompts} × ${rows}`)];
  const errors = shapes.map((shape) => [
    shape,
    ...SIZES.map((size) =>
      KS.map((k) => percent(simulate({ ...size, ...pool, shape, k }).wrong)).join(' / '),
    ),
  ]);
  console.log(`${title}, for prompts × rows, with k = ${KS.join(' / ')}`);
  console.log(`${formatRows([header, ...errors], [1, 2, 3, 4])}\n`);
}

function printCosts(spread: number): void {
  const tolerances = [DEFAULT_TOLERANCE, 0];
  const header = [
    'Losses',
    ...tolerances.flatMap((tolerance) => [`Wrong at ${percent(tolerance)}`, 'Cells']),
  ];
  const costs = shapes.map((shape) => [
    shape,
    ...tolerances.flatMap((tolerance) => {
      const { wrong, cells } = simulate({
        shape,
        prompts: 108,
        rows: 1000,
        k: 3,
        races: 100,
        spread,
        tolerance,
      });
      return [wrong, cells].map(percent);
    }),
  ]);
  console.log(`Pools of 108 × 1000 whose means differ by about ${percent(spread)}, with k = 3`);
  console.log(`${formatRows([header, ...costs], [1, 2, 3, 4])}\n`);
}

printErrors('Wrong races where all but the best k are just beyond the tolerance', {
  tolerance: DEFAULT_TOLERANCE,
  gap: 1.001 * DEFAULT_TOLERANCE,
});
printErrors('Wrong races of near-tied pools with no tolerance', {});
printCosts(0.12);
