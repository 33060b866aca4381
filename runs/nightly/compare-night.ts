import type { ComparisonRules } from '../../lib/comparison/comparison.js';
import type { ModelConfig } from '../../lib/config/types.js';
import { distinct } from '../../lib/lists.js';
import { compareResults, isSame, type Compared, type FinishedRun } from '../common/compare.js';
import { followedGlobs, nightLineup, type Followed } from './newest.js';
import type { NightPlan } from './night.js';

/** Compares these models of a night with its base, and each new checkpoint with the one before. Absent with neither. */
export async function compareNight(
  own: FinishedRun,
  models: ModelConfig[],
  base: FinishedRun | undefined,
  { baseline, rules }: NightPlan,
): Promise<Compared | undefined> {
  const baseLineup = base && nightLineup(base.run.spec.models, rules);
  const parts: Compared[] = [];
  for (const followed of baseline || rules.pairs ? [] : followedGlobs(models)) {
    const part = await againstPrevious(own, followed, rules, baseLineup?.get(followed.glob));
    if (part) parts.push(part);
  }
  const tonight = { ...own, lineup: nightLineup(models, rules) };
  if (base) parts.push(await compareResults({ ...base, lineup: baseLineup }, tonight, rules));
  return parts.length > 0 ? joined(parts) : undefined;
}

/** Sets a new checkpoint against the one before it, where that is not the base's newest, which it meets anyway. */
async function againstPrevious(
  own: FinishedRun,
  { checkpoints, newest }: Followed,
  rules: ComparisonRules,
  newestOfBase?: string,
): Promise<Compared | undefined> {
  const previous = checkpoints.at(-2);
  if (previous === undefined || newestOfBase === newest || newestOfBase === previous) return undefined;
  const { results, missing } = await compareResults(own, own, { ...rules, pairs: [[previous, newest]] });
  return { results: results.map((result) => ({ ...result, baseRun: own.run.id })), missing, added: [] };
}

function joined(parts: Compared[]): Compared {
  const results = parts.flatMap((part) => part.results);
  return {
    results,
    missing: parts.flatMap((part) => part.missing),
    added: parts
      .flatMap((part) => part.added)
      .filter((name) => !results.some((result) => isSame(result, name))),
  };
}

/** A sentence for each pair of checkpoints that was compared. */
export function describePairs(models: ModelConfig[], { results }: Compared): string[] {
  return followedGlobs(models).flatMap(({ glob, newest }) => {
    const others = results.filter(({ model }) => model === newest).map(({ baseModel }) => baseModel);
    return distinct(others).map((other) =>
      other === newest
        ? `${glob} has no newer checkpoint, so ${newest} is compared with its earlier result.`
        : `${newest} is compared with ${other}.`,
    );
  });
}
