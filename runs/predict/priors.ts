import type { Label } from '../../lib/config/types.js';
import { labelFinder } from '../../lib/datasets/labels.js';
import { InputError } from '../../lib/errors.js';
import { sumOf } from '../../lib/lists.js';
import { quote, suggest } from '../../lib/wording.js';
import type { PredictOptions } from './recipe.js';

/** Shares such as three of 0.33 are taken to add up. */
const ROUNDING = 0.02;
/** Stands for a share of 0, whose log is still a number, and outweighs any score. */
const NONE = 1e-300;

/** Each label's stated share, in the labels' order. */
export function resolvePriors(written: NonNullable<PredictOptions['priors']>, labels: Label[]): number[] {
  if (labels.length === 0)
    throw new InputError(
      '--priors needs the same labels on every row, and these rows have options. Leave it out.',
    );
  const find = labelFinder(labels);
  const stated = new Map<number, number>();
  for (const [name, share] of written instanceof Map ? written : Object.entries(written)) {
    const label = find(name);
    const values = labels.map(({ value }) => value);
    if (label === undefined)
      throw new InputError(`--priors: ${quote(name)} is not a label. ${suggest(name, values)}`);
    if (stated.has(label)) throw new InputError(`--priors names ${quote(values[label])} twice. Remove one.`);
    if (typeof share !== 'number' || !(share >= 0 && share <= 1))
      throw new InputError(`--priors: the share of ${quote(name)} must be from 0 to 1, such as 0.8 or 80%.`);
    stated.set(label, share);
  }
  const [sum, unnamed] = [sumOf([...stated.values()], (share) => share), labels.length - stated.size];
  if (sum > 1 + ROUNDING || (unnamed === 0 && sum < 1 - ROUNDING))
    throw new InputError(`--priors: the shares add up to ${Number(sum.toFixed(3))}. Make them add up to 1.`);
  const shares = labels.map((_, label) => stated.get(label) ?? Math.max(0, 1 - sum) / unnamed);
  const total = sumOf(shares, (share) => share);
  return shares.map((share) => Math.max(share / total, NONE));
}
