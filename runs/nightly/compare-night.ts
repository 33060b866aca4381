import { taskName, type ResultName } from '../../lib/analysis/results.js';
import type { Unjudged } from '../../lib/comparison/compare-result.js';
import type { Comparison, ComparisonRules, ModelPair } from '../../lib/comparison/comparison.js';
import type { ModelConfig } from '../../lib/config/types.js';
import { distinct } from '../../lib/lists.js';
import type { Catalog } from '../catalog/catalog.js';
import { compareResults, isSame, type Compared, type FinishedRun } from '../results/compare.js';
import { LostShardsError } from '../results/measure.js';
import { correctedBase } from './corrected-base.js';
import type { Level } from './levels.js';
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
  const baseLineup = base && nightLineup(base.run.spec.models, base.summary.results, rules);
  const parts: Compared[] = [];
  for (const followed of baseline || rules.pairs ? [] : followedGlobs(models, own.summary.results)) {
    const part = await againstPrevious(own, followed, rules, baseLineup?.get(followed.glob));
    if (part) parts.push(part);
  }
  const tonight = { ...own, lineup: nightLineup(models, own.summary.results, rules) };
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

/** Compares a night with best levels. One whose cells are lost goes into `notes`, and fails no night. */
export async function compareLevels(
  catalog: Catalog,
  own: FinishedRun,
  levels: Level[],
  notes: string[],
): Promise<Unjudged[]> {
  const results: Unjudged[] = [];
  for (const { run, baseModel, model, tasks } of levels) {
    const found = await findFinished(catalog, run);
    if (!found) continue;
    const isWanted = (name: ResultName): boolean => !tasks || tasks.includes(taskName(name));
    const base = correctedBase(found, own.run, false, []);
    const compared = await compareResults(base, own, { pairs: [[baseModel, model]] }, isWanted).catch(
      (error: unknown) => {
        if (!(error instanceof LostShardsError)) throw error;
        notes.push(`The best level in ${run} is not compared. ${error.message}`);
      },
    );
    for (const result of compared?.results ?? [])
      results.push({ ...result, baseRun: run, level: true, isPicked: tasks !== undefined });
  }
  return results;
}

export async function findFinished(catalog: Catalog, id: string): Promise<FinishedRun | undefined> {
  const run = await catalog.find(id);
  const summary = await run?.read('summary');
  return run && summary && { run, summary };
}

/** A sentence for each pair of checkpoints that was compared. */
export function describePairs(
  { summary }: FinishedRun,
  models: ModelConfig[],
  { results }: Comparison,
): string[] {
  return followedGlobs(models, summary.results).flatMap(({ glob, newest }) => {
    const others = results
      .filter(({ model, level }) => model === newest && !level)
      .map(({ baseModel }) => baseModel);
    return distinct(others).map((other) =>
      other === newest
        ? `${glob} has no newer checkpoint, so ${newest} is compared with its earlier result.`
        : `${newest} is compared with ${other}.`,
    );
  });
}
