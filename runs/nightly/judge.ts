import { describeResult } from '../../lib/analysis/results.js';
import { modelName } from '../../lib/config/types.js';
import { InputError } from '../../lib/errors.js';
import { describeMissing, describeRegressions } from '../../lib/report/tables/comparison.js';
import { unlessDamaged } from '../../lib/store/store.js';
import type { Catalog } from '../catalog/catalog.js';
import { conclude, isSame, type FinishedRun } from '../results/compare.js';
import { compareNight, describePairs } from './compare-night.js';
import { correctedBase } from './corrected-base.js';
import {
  earlierRuns,
  hadOtherConfig,
  readNight,
  writeComparison,
  type Night,
  type NightPlan,
} from './night.js';

/**
 * Compares a night whose sweep has ended with its base, and stores the comparison. `present` names the checkpoints
 * that the globs still match, where the sweep had failures: one that the trainer has since deleted fails no night.
 */
export async function judgeNight(
  catalog: Catalog,
  plan: Pick<NightPlan, 'baseline' | 'rules'>,
  begun: Night,
  present?: string[],
): Promise<Night> {
  const own = await required(catalog, begun.run, 'The run');
  const deleted = present ? deletedCheckpoints(own, present) : [];
  const models = own.run.spec.models.filter((model) => !deleted.includes(modelName(model)));
  const unfinished = own.summary.missing
    .filter(({ model }) => !deleted.includes(model))
    .map((part) => `${describeResult(part)} failed. ${part.reason}`);
  const recorded = await readNight(catalog.store, begun).catch(unlessDamaged);
  const notes = [
    ...(recorded?.notes ?? []),
    ...deleted.map((name) => `${name} was deleted before it was scored.`),
  ];
  const night = { ...begun, report: own.run.reportLocation, findings: unfinished, notes: unlessEmpty(notes) };
  const failed = unfinished.length > 0;
  const base = plan.baseline
    ? await required(catalog, plan.baseline, 'The baseline')
    : await lastCompleted(catalog, night);
  if (own.summary.results.length === 0)
    return { ...night, outcome: 'failed', findings: failed ? unfinished : notes };

  // A baseline was chosen to suit the config, so whatever the night lacks of it is a fault.
  const otherConfig =
    base && !plan.baseline && (await hadOtherConfig(catalog.store, recorded ?? begun, base.run.id));
  const corrected = base && correctedBase(base, own.run, Boolean(plan.baseline), notes);
  const compared = await compareNight(own, models, corrected, plan, otherConfig);
  if (otherConfig) {
    const isShared = compared?.results.some(({ baseRun }) => !baseRun);
    const effect = isShared
      ? 'Only what the two share is compared'
      : 'The two share nothing, so this is a new start';
    notes.push(`The config has changed since ${base.run.id}. ${effect}.`);
  }
  if (!compared || (compared.results.length === 0 && (failed || compared.missing.length === 0)))
    return { ...night, outcome: failed ? 'failed' : 'first', notes: unlessEmpty(notes) };

  const comparison = conclude((base ?? own).run, own.run, plan.rules, compared);
  await writeComparison(catalog.store, comparison);
  const { verdict, results, missing } = comparison;
  const lacking = missing.filter((part) => !own.summary.missing.some((told) => isSame(told, part)));
  return {
    ...night,
    base: comparison.base,
    outcome: verdict === 'incomplete' || (failed && verdict !== 'regression') ? 'failed' : verdict,
    findings: [...describeRegressions(results), ...unfinished, ...lacking.map(describeMissing)],
    notes: unlessEmpty([...describePairs(models, compared), ...notes]),
  };
}

function deletedCheckpoints({ run, summary }: FinishedRun, present: string[]): string[] {
  return run.spec.models
    .filter(({ glob }) => glob)
    .map(modelName)
    .filter((name) => !present.includes(name) && summary.missing.some(({ model }) => model === name));
}

function unlessEmpty(notes: string[]): string[] | undefined {
  return notes.length > 0 ? notes : undefined;
}

async function lastCompleted(catalog: Catalog, night: Night): Promise<FinishedRun | undefined> {
  for (const id of await earlierRuns(catalog.store, night)) {
    const found = await findFinished(catalog, id);
    if (found?.summary.state === 'completed') return found;
  }
  return undefined;
}

async function required(catalog: Catalog, id: string, role: string): Promise<FinishedRun> {
  const found = await findFinished(catalog, id);
  if (!found) throw new InputError(`${role} ${id} is no longer in ${catalog.store.location}.`);
  return found;
}

export async function findFinished(catalog: Catalog, id: string): Promise<FinishedRun | undefined> {
  const run = await catalog.find(id);
  const summary = await run?.read('summary');
  return run && summary && { run, summary };
}
