import { InputError } from '../errors.js';
import { DEFAULT_MAX_DROP, type ComparisonRules } from './comparison.js';

export function comparisonRules({
  maxDrop = DEFAULT_MAX_DROP,
  pairs,
}: Partial<ComparisonRules>): ComparisonRules {
  if (maxDrop >= 0 && maxDrop <= 1) return { maxDrop, pairs };
  throw new InputError('--max-drop must be a fraction from 0 to 1: write 0.02 for two points of accuracy.');
}
