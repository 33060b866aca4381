import { describeResult } from '../../lib/analysis/results.js';
import { comparisonRules, type Comparison } from '../../lib/comparison/comparison.js';
import { judge } from '../../lib/comparison/verdict.js';
import { modelName, type ModelConfig } from '../../lib/config/types.js';
import { InputError } from '../../lib/errors.js';
import { describeFalls, describeMissing } from '../../lib/report/tables/falls.js';
import { unlessDamaged } from '../../lib/store/store.js';
import type { Catalog } from '../catalog/catalog.js';
import { conclude, isSame, type FinishedRun } from '../results/compare.js';
import { canBeBase } from './accepted.js';
import { announcedBy, standingFalls } from './announced.js';
import { compareLevels, compareNight, describePairs, findFinished } from './compare-night.js';
import { correctedBase } from './corrected-base.js';
import { figuresOf, nightsBefore, type MeasuredNight } from './history.js';
import { coursesOf, levelsOf, runsWithLevels, withHistory, type Course } from './levels.js';
import {
  comparisonPath,
  hadOtherConfig,
  readNight,
  writeComparison,
  type Night,
  type NightPlan,
} from './night.js';

type Settings = Pick<NightPlan, 'baseline' | 'rules'>;

/** A night whose sweep has ended, with what it is judged against. */
interface Tonight extends Settings {
  catalog: Catalog;
  own: FinishedRun;
  /** Its models, less the checkpoints that were deleted before they were scored. */
  models: ModelConfig[];
  past: MeasuredNight[];
  courses: Course[];
  /** The last night that can be a base. */
  last?: FinishedRun;
}

/**
 * Compares a night whose sweep has ended with its bases, and stores the comparison. `present` names the checkpoints
 * that the globs still match, where the sweep had failures: one that the trainer has since deleted fails no night.
 */
export async function judgeNight(
  catalog: Catalog,
  plan: Settings,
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
  const failed = unfinished.length > 0;
  const night = { ...begun, report: own.run.reportLocation, findings: unfinished, notes: unlessEmpty(notes) };
  if (own.summary.results.length === 0)
    return { ...night, outcome: 'failed', findings: failed ? unfinished : notes };

  const past = await nightsBefore(catalog.store, begun);
  const counted = past.filter((earlier) => earlier.isCompleted && canBeBase(earlier));
  const courses = coursesOf(counted, { ...begun, ...figuresOf(own.summary, { ...own.run.spec, models }) });
  const last = await lastOf(catalog, counted);
  // A schedule of an earlier release has no error rate.
  const tonight = { ...plan, rules: comparisonRules(plan.rules), catalog, own, models, past, courses, last };
  const levels = hasLevels(plan) ? unlessEmpty(runsWithLevels(courses, begun.run)) : undefined;
  const comparison = await compareTonight(tonight, recorded ?? begun, failed, notes);
  if (!comparison)
    return { ...night, outcome: failed ? 'failed' : 'first', levels, notes: unlessEmpty(notes) };

  await writeComparison(catalog.store, comparison);
  const { verdict, missing } = comparison;
  const lacking = missing.filter((part) => !own.summary.missing.some((told) => isSame(told, part)));
  const repeats = verdict === 'regression' ? await announcerOf(tonight, comparison) : undefined;
  if (repeats) {
    notes.push(
      `The alert for this fall is that of ${repeats}, and it gets no second alert. \`spellsweep schedule accept ${begun.schedule}\` makes the last night the new level.`,
    );
  }
  const isNews = verdict === 'regression' && !repeats;
  return {
    ...night,
    base: comparison.base,
    outcome: verdict === 'incomplete' || ((failed || lacking.length > 0) && !isNews) ? 'failed' : verdict,
    repeats,
    levels,
    rows: verdict === 'regression' ? comparisonPath(begun.run) : undefined,
    findings: [...describeFalls(comparison), ...unfinished, ...lacking.map(describeMissing)],
    notes: unlessEmpty([...describePairs(own, models, comparison), ...notes]),
  };
}

/** A baseline, or a pair, says what to compare with. */
function hasLevels({ baseline, rules }: Settings): boolean {
  return !baseline && !rules.pairs;
}

/** Absent where there is nothing to compare with. What it leaves out goes into `notes`. */
async function compareTonight(
  tonight: Tonight,
  night: Night,
  failed: boolean,
  notes: string[],
): Promise<Comparison | undefined> {
  const { catalog, own, models, courses, baseline, rules } = tonight;
  const base = baseline ? await required(catalog, baseline, 'The baseline') : tonight.last;
  // A baseline was chosen to suit the config, so whatever the night lacks of it is a fault.
  const otherConfig = base && !baseline && (await hadOtherConfig(catalog.store, night, base.run.id));
  const corrected = base && correctedBase(base, own.run, Boolean(baseline), notes);
  const compared = await compareNight(own, models, corrected, tonight, otherConfig);
  if (otherConfig) {
    const isShared = compared?.results.some(({ baseRun }) => !baseRun);
    const effect = isShared
      ? 'Only what the two share is compared'
      : 'The two share nothing, so this is a new start';
    notes.push(`The config has changed since ${base.run.id}. ${effect}.`);
  }
  if (!compared || (compared.results.length === 0 && (failed || compared.missing.length === 0)))
    return undefined;
  const { levels = [], rivals = 0 } = hasLevels(tonight)
    ? levelsOf(courses, own, compared.results, rules)
    : {};
  const results = [...compared.results, ...(await compareLevels(catalog, own, levels, notes))];
  return conclude((base ?? own).run, own.run, rules, {
    ...compared,
    results: results.map((result) => withHistory(result, courses)),
    rivals,
  });
}

/** The night that has announced every fall of this comparison, if one has. */
async function announcerOf(tonight: Tonight, { results }: Comparison): Promise<string | undefined> {
  const { own, models, courses, last, rules } = tonight;
  const standing = standingFalls(tonight.past, tonight.baseline);
  if (standing.size === 0) return undefined;
  let sinceLast = results.filter(({ level }) => !level);
  if (!hasLevels(tonight)) {
    // Only the last night can tell whether a model that is still below its baseline has fallen again.
    const base = last && correctedBase(last, own.run, false, []);
    const compared = await compareNight(own, models, base, { rules: { ...rules, pairs: undefined } }, true);
    sinceLast = judge(compared?.results.map((result) => withHistory(result, courses)) ?? [], rules).results;
  }
  return announcedBy(
    standing,
    { own, courses, results, sinceLast: { run: last?.run.id ?? '', results: sinceLast } },
    tonight,
  );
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

async function lastOf(catalog: Catalog, nights: MeasuredNight[]): Promise<FinishedRun | undefined> {
  const last = nights.findLast(({ removed }) => !removed);
  return last && findFinished(catalog, last.run);
}

async function required(catalog: Catalog, id: string, role: string): Promise<FinishedRun> {
  const found = await findFinished(catalog, id);
  if (!found) throw new InputError(`${role} ${id} is no longer in ${catalog.store.location}.`);
  return found;
}
