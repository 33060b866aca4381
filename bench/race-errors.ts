// Measures how often the race is wrong on made-up pools, and what it costs. It needs no model:
//   npx tsx bench/race-errors.ts
import { formatRows } from '../cli/print/table.js';
import { DEFAULT_TOLERANCE } from '../lib/selection/choices.js';
import { SHAPES, simulate, type Simulation } from './simulated-races.js';

const SIZES = [
  { prompts: 2, rows: 100, races: 500 },
  { prompts: 5, rows: 1000, races: 100 },
  { prompts: 108, rows: 100, races: 100 },
  { prompts: 2000, rows: 12, races: 20 },
];
const KS = [1, 3];

const percent = (share: number) => `${(100 * share).toFixed(1)}%`;

const HARDEST = [{ tolerance: DEFAULT_TOLERANCE, gap: 1.001 * DEFAULT_TOLERANCE }, {}];
const USUAL = { prompts: 108, rows: 1000, k: 3, races: 100, spread: 0.12, tolerance: DEFAULT_TOLERANCE };

const rows = (Object.keys(SHAPES) as Simulation['shape'][]).map((shape) => {
  const hardest = HARDEST.flatMap((pool) =>
    SIZES.flatMap((size) => KS.map((k) => simulate({ ...size, ...pool, shape, k }))),
  );
  const worst = (name: 'wrong' | 'misstated') => Math.max(...hardest.map((found) => found[name]));
  const { wrong, stated, cells } = simulate({ ...USUAL, shape });
  return [shape, ...[worst('wrong'), worst('misstated'), wrong, stated, cells].map(percent)];
});
const header = ['Losses', 'Hardest: wrong', 'and states a rate', 'Usual: wrong', 'States a rate', 'Cells'];
console.log(formatRows([header, ...rows], [1, 2, 3, 4, 5]));
