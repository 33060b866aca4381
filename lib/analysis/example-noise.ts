// How far a relation between the prompts' means depends on which examples were drawn.
import { mean } from 'simple-statistics';
import { groupBy, sumOf } from '../lists.js';
import { meanAt, type CellValues } from './measured-task.js';
import type { Measure } from './results.js';
import { dot, lengthOf, ranksOf, unit } from './vectors.js';

/** More examples than this are taken in as many blocks, which tell the noise as well. */
const MOST_BLOCKS = 100;

/** Takes out of a column what a test doesn't look at: at the least, its mean. */
export type View = (values: number[]) => number[];

/** The relation of perplexity with a measure, as each block of examples has it, on the scale of a correlation. */
export type Relations = (measure: Measure, view: View) => number[];

/**
 * A block's measures are set against the ranks of the perplexities on all other examples, since one cell's luck may
 * move both of its values. The measures are not ranked: ranks would make a bias that five examples happen to favour
 * look as firm as a real effect. The jackknife adds what the block does to the perplexities.
 */
export function relationsOf({ labelled, unlabelled, prompts }: CellValues): Relations {
  const blocks = groupBy([...labelled.keys()], (at) => at % MOST_BLOCKS).map((own) =>
    own.map((at) => labelled[at]),
  );
  const totalOf = (rows: number[]): number[] =>
    prompts.map(({ perplexity }) => sumOf(rows, (row) => perplexity[row]));
  const totals = totalOf(labelled.concat(unlabelled));
  const ranks = blocks.map((rows) => ranksOf(totalOf(rows).map((own, prompt) => totals[prompt] - own)));

  return (measure, view) => {
    const meansOn = (rows: number[]): number[] => prompts.map((cells) => meanAt(cells[measure], rows));
    const whole = view(meansOn(labelled));
    const without = ranks.map((own) => unit(view(own)));
    const shifts = without.map((x) => dot(x, whole));
    const [usual, scale] = [mean(shifts), lengthOf(whole) || 1];
    return blocks.map(
      (rows, block) =>
        (dot(without[block], meansOn(rows)) - (blocks.length - 1) * (shifts[block] - usual)) / scale,
    );
  };
}
