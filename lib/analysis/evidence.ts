import { isPresent } from '../lists.js';
import { relationsOf, type View } from './example-noise.js';
import { generations, siblings } from './families.js';
import type { CellValues } from './measured-task.js';
import { exactP, permutationVariance } from './permutation.js';
import { hasPerplexity, measureOf, type Measure, type TaskAnalysis } from './results.js';
import { centred, dot, lengthOf, ranksOf, residuals, unit } from './vectors.js';

/** Spearman's correlation of perplexity with a measure, in the parts that its error is worked out from. */
export interface Relation {
  /** The ranks of the perplexities and of the measure, centred and of length 1. Their product is the correlation. */
  x: number[];
  y: number[];
  /** The same relation in each block of examples. */
  blocks: number[];
}

/** What the tests need of one result's cells. It is not stored. */
export interface Evidence {
  /** With the score, or with accuracy where scores don't compare. */
  spearman: Relation;
  /** The same with the prompts' length held fixed, and with accuracy. Absent where there is no such correlation. */
  atFixedLength?: Relation;
  byAccuracy?: Relation;
  /** The same among siblings, with its variance and any exact p over the ways to shuffle them. */
  amongSiblings?: Relation & { variance: number; exactP?: number };
  generations: number[][][];
}

/** Undefined where the result has no correlation to test. */
export function evidenceOf(
  result: Pick<TaskAnalysis, 'prompts' | 'correlations'>,
  cellsOf: () => CellValues,
): Evidence | undefined {
  const { prompts, correlations } = result;
  const measure = measureOf(result);
  if (!hasPerplexity(result) || !isPresent(correlations[measure]?.spearman.r)) return undefined;
  const relations = relationsOf(cellsOf());
  const ranksBy = (name: Measure | 'perplexity' | 'tokens'): number[] =>
    ranksOf(prompts.map((prompt) => Number(prompt[name])));
  const relation = (against: Measure, view: View): Relation | undefined => {
    const [x, y] = [unit(view(ranksBy('perplexity'))), unit(view(ranksBy(against)))];
    return lengthOf(x) * lengthOf(y) > 0 ? { x, y, blocks: relations(against, view) } : undefined;
  };

  const spearman = relation(measure, centred);
  if (!spearman) return undefined;
  const [groups, lengths] = [siblings(prompts), ranksBy('tokens')];
  const among = relation(measure, (values) => centred(values, groups));
  return {
    spearman,
    atFixedLength: prompts.length > 3 ? relation(measure, (values) => residuals(values, lengths)) : undefined,
    byAccuracy: correlations.accuracy ? relation('accuracy', centred) : undefined,
    amongSiblings: among && {
      ...among,
      variance: permutationVariance(among.x, among.y, groups),
      exactP: exactP(among.x, among.y, groups),
    },
    generations: generations(prompts),
  };
}

/** Rounding may leave a perfect correlation just past 1. JSON has no −0. */
export function correlationOf({ x, y }: Relation): number {
  return Math.max(-1, Math.min(1, dot(x, y))) + 0;
}
