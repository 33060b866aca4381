// Measures how often the report would claim an effect on made-up pools, beside the paper's test. It needs no model:
//   npx tsx bench/false-claims.ts [RUNS]
import { formatRows } from '../cli/print/table.js';
import { percent } from '../lib/wording.js';
import { simulate, type Pool } from './simulated-pools.js';

const runs = Number(process.argv[2] ?? 400);
const equal = (families: number, size: number): number[] => new Array<number>(families).fill(size);
const USUAL = { families: equal(4, 10), examples: 60, kinship: 0.5 };

const RESULTS: Record<string, Pool> = {
  '40 unrelated prompts': { ...USUAL, families: equal(40, 1) },
  '4 families of 10': USUAL,
  '4 families of 26': { ...USUAL, families: equal(4, 26) },
  '12 families of 9': { ...USUAL, families: equal(12, 9) },
  '2 families of near copies': { ...USUAL, families: equal(2, 20), kinship: 0.9 },
  'One family of 30, and 10 single prompts': { ...USUAL, families: [30, ...equal(10, 1)] },
  '4 families of 26, with backtranslations': { ...USUAL, families: equal(4, 26), kinship: 0.3, nesting: 0.5 },
  'Label bias': { ...USUAL, kinship: 0, bias: 5 },
  'Label bias, 20 examples': { ...USUAL, kinship: 0, bias: 5, examples: 20 },
  'Label bias, 20 examples, a class of 10%': { ...USUAL, kinship: 0, bias: 5, examples: 20, share: 0.1 },
  'Label bias, a class of 10%': { ...USUAL, kinship: 0, bias: 5, share: 0.1 },
  'Label bias, 5 examples': { ...USUAL, kinship: 0, bias: 5, examples: 5 },
  'Shared noise, 20 examples': { ...USUAL, families: equal(4, 26), kinship: 0, luck: -0.7, examples: 20 },
  'Families, label bias and shared noise': { ...USUAL, bias: 5, luck: -0.7 },
  'A true −0.5, 4 families of 10': { ...USUAL, effects: [-0.5] },
  'A true −0.5, 4 families of 26, 200 examples': {
    ...USUAL,
    families: equal(4, 26),
    examples: 200,
    effects: [-0.5],
  },
};

const NINE = { ...USUAL, examples: 30, tasks: 9, effects: [0, 0, 0] };
const RUNS: Record<string, Pool> = {
  'One task': { ...NINE, tasks: 1, bias: 2 },
  'Nine tasks': NINE,
  'Nine tasks, with label bias and shared noise': { ...NINE, bias: 5, luck: -0.3 },
  'Four tasks with 2 families of near copies': { ...NINE, tasks: 4, families: equal(2, 20), kinship: 0.9 },
  'Nine tasks, a true −0.4 at every size': { ...NINE, effects: [-0.4, -0.4, -0.4] },
  'Nine tasks, from 0 to −0.5': { ...NINE, effects: [0, -0.25, -0.5] },
};

function print(pools: Record<string, Pool>, times: number, columns: Record<string, string>): void {
  const rows = Object.entries(pools).map(([name, pool]) => {
    const shares: Record<string, number> = simulate(pool, times);
    return [name, ...Object.keys(columns).map((key) => `${percent(shares[key])}%`)];
  });
  console.log(`${formatRows([[`${times} runs each`, ...Object.values(columns)], ...rows], [1, 2])}\n`);
}

print(RESULTS, runs, { paper: 'The paper’s test', test: 'The report’s' });
print(RUNS, Math.ceil(runs / 4), { mean: 'Any of three models', growth: 'Growth' });
