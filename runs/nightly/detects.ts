import { taskName } from '../../lib/analysis/results.js';
import { comparisonRules } from '../../lib/comparison/comparison.js';
import { detectable, type Detectable } from '../../lib/comparison/detectable.js';
import type { Sample } from '../../lib/datasets/sample.js';
import type { Store } from '../../lib/store/store.js';
import type { Spec } from '../spec/spec.js';
import type { NightPlan } from './night.js';

export interface DetectableFall extends Detectable {
  task: string;
}

/** What a schedule's nights can find in each task, from one night to the next. */
export async function detectableFalls(
  store: Store,
  { spec, rules, baseline }: NightPlan,
): Promise<DetectableFall[]> {
  const { models, tasks } = await store.getBlob<Spec>(spec);
  const sampled = tasks.map(async ({ kind, sample }) => ({
    kind,
    sample: await store.getBlob<Sample>(sample),
  }));
  // The best levels have the other half of the error rate.
  const share = (baseline || rules.pairs ? 1 : 0.5) / (rules.pairs ?? models).length;
  return detectable(await Promise.all(sampled), comparisonRules(rules), share).map((found, index) => {
    const { name, language, seed } = tasks[index];
    return { task: taskName({ task: name, language: language?.code, seed }), ...found };
  });
}
