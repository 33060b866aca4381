import type { ComparisonRules, ModelPair } from '../../lib/comparison/comparison.js';
import type { ModelConfig } from '../../lib/config/types.js';
import { distinct } from '../../lib/lists.js';
import { compareResults, isSame, type Compared, type FinishedRun } from '../results/compare.js';
import { followedGlobs, nightLineup, type Followed } from './newest.js';
import type { NightPlan } from './night.js';

/**
 * Compares these models of a night with its base, and each new checkpoint with the one before. Absent with neither.
 * Where the base had `otherConfig`, only what the two share is compared, and the night lacks nothing by that.
 */
export async function compareNight(
  own: FinishedRun,
  models: ModelConfig[],
  base: FinishedRun | undefined,
  { baseline, rules }: Pick<NightPlan, 'baseline' | 'rules'>,
  otherConfig = false,
): Promise<Compared | undefined> {
  const baseLineup = base && nightLineup(base.run.spec.models, rules);
  const parts: Compared[] = [];
  for (const followed of baseline || rules.pairs ? [] : followedGlobs(models)) {
    const part = await againstPrevious(own, followed, rules, baseLineup?.get(followed.glob));
    if (part) parts.push(part);
  }
  const tonight = { ...own, lineup: nightLineup(models, rules) };
  const last =
    base &&
    (await (otherConfig ? compareShared : compareResults)({ ...base, lineup: baseLineup }, tonight, rules));
  if (last) parts.push(last);
  return parts.length > 0 ? joined(parts) : undefined;
}

/** Models go by their names alone, or by those of the pairs that both runs have. Absent where nothing is shared. */
async function compareShared(
  base: FinishedRun,
  own: FinishedRun,
  rules: ComparisonRules,
): Promise<Compared | undefined> {
  const names = [...(own.lineup?.keys() ?? [])];
  const pairs = (rules.pairs ?? names.map((name): ModelPair => [name, name])).filter(
    ([from, to]) => base.lineup?.has(from) && names.includes(to),
  );
  const compared = await compareResults(base, own, { ...rules, pairs });
  const missing = compared.missing.filter((part) => own.summary.missing.some((told) => isSame(told, part)));
  return compared.results.length > 0 ? { ...compared, missing } : undefined;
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
