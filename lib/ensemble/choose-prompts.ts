import { range } from '../lists.js';
import type { Grid } from '../scoring/grid.js';
import type { Known } from './fit.js';

const MOST_KEPT = 8;

/** The indexes of the prompts to keep, in the pool's order. There is at least one. */
export const choosePrompts: (grid: Grid, known?: Known) => number[] = (grid) =>
  range(Math.min(grid.prompts, MOST_KEPT));
