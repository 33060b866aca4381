import { highest } from '../lists.js';
import type { Grid } from '../scoring/grid.js';
import { evidenceIn, meritsOf, TINY } from './evidence.js';
import type { Known } from './fit.js';
import { MOST_SCORES } from './self-train.js';

export const MOST_KEPT = 6;

/**
 * The indexes of the prompts to keep, in the pool's order. Each next one has the most merit, discounted by how much it
 * repeats one that is kept.
 */
export function choosePrompts(grid: Grid, known: Known = []): number[] {
  const evidence = evidenceIn(grid);
  const merits = meritsOf(evidence, known);
  const directions = evidence.byPrompt.map((scores) => scores.clone().div(scores.norm() + TINY));
  const count = Math.min(grid.prompts, MOST_KEPT, Math.max(1, Math.floor(MOST_SCORES / grid.labels)));
  const kept: number[] = [];
  const likeness = merits.map(() => 0);
  while (kept.length < count) {
    const gains = merits.map((merit, prompt) =>
      kept.includes(prompt) ? -1 : merit * Math.max(0, 1 - likeness[prompt]) ** 0.25,
    );
    const [next] = highest(gains, 1);
    kept.push(next);
    directions.forEach((own, prompt) => {
      likeness[prompt] = Math.max(likeness[prompt], own.clone().mul(directions[next]).sum());
    });
  }
  return kept.sort((a, b) => a - b);
}
