import {
  ApplicationFailure,
  CancellationScope,
  executeChild,
  isCancellation,
  proxyActivities,
  workflowInfo,
} from '@temporalio/workflow';
import type { Match, Night, NightlyActivities, NightPlan } from '../activities/nightly.js';
import { CONTROL_OPTIONS } from './activities.js';
import { causeOf, LOST_SHARDS, typeOf } from './failures.js';
import { findFolders } from './find-folders.js';
import { sweep } from './runs.js';

const HOUR_MS = 3_600_000;

/** A shard that is damaged between a sweep and its comparison costs one more round of both. */
const MOST_ROUNDS = 3;

const nights = proxyActivities<NightlyActivities>({
  ...CONTROL_OPTIONS,
  retry: { ...CONTROL_OPTIONS.retry, nonRetryableErrorTypes: [LOST_SHARDS] },
});
const { alert } = proxyActivities<NightlyActivities>({
  startToCloseTimeout: '1m',
  // Six attempts span two minutes.
  retry: { maximumAttempts: 6, initialInterval: '1s', backoffCoefficient: 3 },
});

/** One firing of a schedule: a run of its own, its comparison, and an alert if it regressed or failed. */
export async function nightly(plan: NightPlan): Promise<Night> {
  const { workflowId, firstExecutionRunId } = workflowInfo();
  const begun = await nights.nameNight(plan.schedule, { workflowId, firstExecutionRunId });
  const night = await sweepAndJudge(plan, begun);
  await CancellationScope.nonCancellable(async () => {
    // The alert goes first, since the store may be what failed.
    night.webhook = await alertOf(plan, night);
    await nights.recordNight(plan, night).catch(async (error: unknown) => {
      const findings = [...night.findings, `The night could not be recorded. ${causeOf(error).message}`];
      if (!night.webhook?.posted) await alertOf(plan, { ...night, outcome: 'failed', findings });
      throw ApplicationFailure.nonRetryable(findings.join('\n'));
    });
  });
  const undelivered = night.outcome === 'regression' && night.webhook?.error;
  if (night.outcome !== 'failed' && !undelivered) return night;
  throw ApplicationFailure.nonRetryable([...night.findings, night.webhook?.error].join('\n').trim());
}

async function sweepAndJudge(plan: NightPlan, night: Night): Promise<Night> {
  const failed = (finding: string): Night => ({ ...night, outcome: 'failed', findings: [finding] });
  // Without a limit, a night that waits for a worker would silently hold back all later ones.
  const limited = new CancellationScope({ cancellable: true, timeout: Math.ceil(plan.maxHours * HOUR_MS) });
  let step = 'The sweep';
  try {
    const find = async () => (plan.hasGlobs ? limited.run(() => matchGlobs(plan)) : undefined);
    const begun = await nights.beginNight(plan, night, await find());
    if (typeof begun !== 'string') return begun;
    const ref = { store: plan.store, run: night.run };
    for (let round = 1; ; round++) {
      step = 'The sweep';
      const { failures } = await limited.run(() =>
        executeChild(sweep, { workflowId: begun, args: [{ ref }] }),
      );
      step = 'The comparison';
      try {
        return await nights.judgeNight(plan, night, failures.length > 0 ? await find() : undefined);
      } catch (error) {
        if (typeOf(error) !== LOST_SHARDS || round === MOST_ROUNDS) throw error;
      }
    }
  } catch (error) {
    if (!isCancellation(error)) return failed(`${step} failed. ${causeOf(error).message}`);
    if (limited.consideredCancelled && !CancellationScope.current().consideredCancelled) {
      return failed(
        `The sweep was stopped after ${plan.maxHours} hours. Does each of its pools have a worker?`,
      );
    }
    return { ...night, outcome: 'cancelled' };
  }
}

/** What each glob matches on the control worker or, where that is nothing, on a worker of its pool. */
async function matchGlobs(plan: NightPlan): Promise<Match[][]> {
  const globs = await nights.readGlobs(plan);
  return Promise.all(
    globs.map(async ({ glob, matches, queue }) => (matches.length > 0 ? matches : findFolders(queue, glob))),
  );
}

async function alertOf({ webhook }: NightPlan, night: Night): Promise<Night['webhook']> {
  if (webhook === undefined) return undefined;
  return alert(webhook, night).catch((error: unknown) => ({ posted: false, error: causeOf(error).message }));
}
