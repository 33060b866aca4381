import { InvalidArgumentError, Option } from 'commander';
import { DEFAULT_MAX_DROP, type ModelPair } from '../lib/comparison/comparison.js';

export interface ComparisonFlags {
  maxDrop: number;
  pair?: ModelPair[];
}

export const maxDropOption = new Option(
  '--max-drop <fraction>',
  "the largest fall in the pool's mean accuracy that is no regression; for word tasks, as a share of the word's probability",
)
  .default(DEFAULT_MAX_DROP)
  .argParser((written) => (written.trim() === '' ? NaN : Number(written)));

export const pairOption = new Option(
  '--pair <base=run>',
  "compare only this model of the base with this one of the run's; may be repeated",
).argParser((written, earlier: ModelPair[] = []): ModelPair[] => {
  // A checkpoint's name may hold the sign itself, as in step=100, and then a spaced one divides the two.
  const ids = written.split(written.includes(' = ') ? ' = ' : '=').map((id) => id.trim());
  if (ids.length !== 2)
    throw new InvalidArgumentError('Write BASE_MODEL=RUN_MODEL, or "BASE_MODEL = RUN_MODEL".');
  return [...earlier, [ids[0], ids[1]]];
});
