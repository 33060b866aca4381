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
import { alertOf, sendCourier } from './alerts.js';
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

/** One firing of a schedule: a run of its own, its comparison, and an alert if it regressed or failed. */
export async function nightly(plan: NightPlan): Promise<Night> {
  const { workflowId, firstExecutionRunId } = workflowInfo();
  const begun = await nights.nameNight(plan.schedule, { workflowId, firstExecutionRunId });
  const night = await withinHours(plan, begun);
  await CancellationScope.nonCancellable(async () => {
    // The alert goes first, since the store may be what failed.
    night.webhook = await alertOf(plan, night);
    const unrecorded = await nights.recordNight(plan, night).then(
      () => undefined,
      (error: unknown) => `The night could not be recorded. ${causeOf(error).message}`,
    );
    let { webhook } = night;
    const findings = [...night.findings, ...(unrecorded ? [unrecorded] : [])];
    if (unrecorded && !webhook?.posted && !webhook?.waiting)
      webhook = await alertOf(plan, { ...night, outcome: 'failed', findings });
    if (webhook?.error) await sendCourier(plan);
    if (unrecorded) throw failedNight(findings);
  });
  if (night.outcome !== 'failed' && !night.webhook?.waiting) return night;
  throw failedNight([...night.findings, night.webhook?.error ?? []].flat());
}

/** The findings go in its details, since a private server seals those, and not a workflow's message. */
function failedNight(findings: string[]): ApplicationFailure {
  return ApplicationFailure.nonRetryable('The night failed, as the details say.', 'FailedNight', ...findings);
}

/** Without a limit, a night that waits for a worker would silently hold back all later ones. */
async function withinHours(plan: NightPlan, night: Night): Promise<Night> {
  const failed = (finding: string): Night => ({ ...night, outcome: 'failed', findings: [finding] });
  const progress = { step: 'The sweep' };
  const limited = new CancellationScope({ cancellable: true, timeout: Math.ceil(plan.maxHours * HOUR_MS) });
  try {
    return await limited.run(() => sweepAndJudge(plan, night, progress));
  } catch (error) {
    if (!isCancellation(error)) return failed(`${progress.step} failed. ${causeOf(error).message}`);
    // `cancel` stops the sweep alone, and Temporal's own tools stop the whole firing.
    if (!limited.consideredCancelled || CancellationScope.current().consideredCancelled)
      return { ...night, outcome: 'cancelled' };
    const advice = progress.step === 'The sweep' ? ' Does each of its pools have a worker?' : '';
    return failed(`${progress.step} was stopped after ${plan.maxHours} hours.${advice}`);
  }
}

async function sweepAndJudge(plan: NightPlan, night: Night, progress: { step: string }): Promise<Night> {
  const find = async () => (plan.hasGlobs ? matchGlobs(plan) : undefined);
  const matches = await find();
  // Left behind, it could record the night's start after its end.
  const begun = await CancellationScope.nonCancellable(() => nights.beginNight(plan, night, matches));
  if (typeof begun !== 'string') return begun;
  const ref = { store: plan.store, run: night.run };
  for (let round = 1; ; round++) {
    progress.step = 'The sweep';
    const { failures } = await executeChild(sweep, { workflowId: begun, args: [{ ref }] });
    progress.step = 'The comparison';
    try {
      return await nights.judgeNight(plan, night, failures.length > 0 ? await find() : undefined);
    } catch (error) {
      if (typeOf(error) !== LOST_SHARDS || round === MOST_ROUNDS) throw error;
    }
  }
}

/** What each glob matches on the control worker or, where that is nothing, on a worker of its pool. */
async function matchGlobs(plan: NightPlan): Promise<Match[][]> {
  const globs = await nights.readGlobs(plan);
  return Promise.all(
    globs.map(async ({ glob, matches, queue }) => (matches.length > 0 ? matches : findFolders(queue, glob))),
  );
}
