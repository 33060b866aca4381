// Which prompts of a pool are akin. Each grouping lists indexes in the pool.
import { groupBy } from '../lists.js';
import type { PromptResult } from './results.js';

type Descent = Pick<PromptResult, 'prompt' | 'parent'>;

/** The prompts that were made from one parent. Those that have none, such as the seeds, are one group. */
export function siblings(prompts: Descent[]): number[][] {
  return groupBy([...prompts.keys()], (index) => prompts[index].parent);
}

/**
 * Ever finer groupings: each seed with all that came of it, then each paraphrase with all that came of it, and so on
 * down to single prompts.
 */
export function generations(prompts: Descent[]): number[][][] {
  const parents = new Map(prompts.map(({ prompt, parent }) => [prompt, parent]));
  const lines = prompts.map(({ prompt, parent }) => {
    const line = [prompt];
    for (let above = parent; above !== undefined && !line.includes(above); above = parents.get(above))
      line.unshift(above);
    return line;
  });
  const indexes = [...prompts.keys()];
  const depths = [1, 2].map((depth) => groupBy(indexes, (index) => lines[index].slice(0, depth)));
  return [...depths, indexes.map((index) => [index])];
}
