import type { RunFacts } from './measured-task.js';

export const SIGNIFICANCE = 0.05;

/** A model's family is its tasks other than translation, or one translation task's languages, finished or not. */
export function bonferroniThreshold(
  { planned, familySize }: RunFacts,
  { model, task, language }: RunFacts['planned'][number],
): number {
  const family = planned.filter(
    (other) => other.model === model && (language ? other.language && other.task === task : !other.language),
  );
  return SIGNIFICANCE / (familySize ?? family.length);
}
