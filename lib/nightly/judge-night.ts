import { compareRuns, type ConcludedRun } from '../comparison/compare-runs.js';
import { describeMissing, describeRegressions } from '../comparison/wording.js';
import { InputError } from '../errors.js';
import { Run } from '../runs/run.js';
import { describePair } from '../runs/spec.js';
import type { Store } from '../store/store.js';
import { earlierRuns, writeComparison, type Night, type NightPlan } from './night.js';

/** Compares a night whose sweep has ended with its base, and stores the comparison. */
export async function judgeNight(store: Store, plan: NightPlan, begun: Night): Promise<Night> {
  const own = await required(store, begun.run, 'The run');
  const unfinished = own.summary.missing.map((part) => `${describePair(part)} failed. ${part.reason}`);
  const night = { ...begun, report: own.run.reportLocation, findings: unfinished };
  const failed = unfinished.length > 0;
  const base = plan.baseline
    ? await required(store, plan.baseline, 'The baseline')
    : await lastCompleted(store, night);
  if (!base || own.summary.results.length === 0) return { ...night, outcome: failed ? 'failed' : 'first' };

  const comparison = await compareRuns(base, own, plan.rules);
  await writeComparison(store, comparison);
  const { verdict, results, missing } = comparison;
  const lacking = missing.filter(
    (part) => !own.summary.missing.some((told) => describePair(told) === describePair(part)),
  );
  return {
    ...night,
    base: base.run.id,
    outcome: verdict === 'incomplete' || (failed && verdict !== 'regression') ? 'failed' : verdict,
    findings: [...describeRegressions(results), ...unfinished, ...lacking.map(describeMissing)],
  };
}

async function lastCompleted(store: Store, night: Night): Promise<ConcludedRun | undefined> {
  for (const id of await earlierRuns(store, night)) {
    const found = await concluded(store, id);
    if (found?.summary.state === 'completed') return found;
  }
  return undefined;
}

async function required(store: Store, id: string, role: string): Promise<ConcludedRun> {
  const found = await concluded(store, id);
  if (!found) throw new InputError(`${role} ${id} is no longer in ${store.location}.`);
  return found;
}

export async function concluded(store: Store, id: string): Promise<ConcludedRun | undefined> {
  const run = await Run.find(store, id);
  const summary = await run?.read('summary');
  return run && summary && { run, summary };
}
