import { proxyActivities, sleep, startChild } from '@temporalio/workflow';
import type { Night, NightlyActivities, NightPlan } from '../activities/nightly.js';
import { causeOf } from './failures.js';

const [FIRST_WAIT_MS, LONGEST_WAIT_MS] = [10_000, 900_000];
/** About a week. After that, each night still tries. */
const MOST_ATTEMPTS = 700;

// A night soon ends, and leaves the rest to a courier.
const briefly = proxyActivities<NightlyActivities>({
  startToCloseTimeout: '5m',
  retry: { maximumAttempts: 3, initialInterval: '1s', backoffCoefficient: 3 },
});
const once = proxyActivities<NightlyActivities>({ startToCloseTimeout: '5m', retry: { maximumAttempts: 1 } });

const errorOf = (attempt: Promise<unknown>): Promise<string | undefined> =>
  attempt.then(
    () => undefined,
    (error: unknown) => causeOf(error).message,
  );

/** Stores a night's alert if one is due, and posts all that wait. */
export async function alertOf(plan: NightPlan, night: Night): Promise<Night['webhook']> {
  const { webhook } = plan;
  if (webhook === undefined) return undefined;
  if (await errorOf(briefly.keepAlert(plan, night))) {
    // The store is out of reach, so Temporal holds the alert.
    const error = await errorOf(briefly.postAlert(webhook, night));
    if (error) await sendCourier(plan, night);
    return error ? { posted: false, waiting: true, error } : { posted: true };
  }
  const error = await errorOf(briefly.deliverAlerts(plan));
  const state = await briefly.alertState(plan, night).catch(() => ({ posted: false }));
  return { ...state, error };
}

/** A schedule has one courier for its stored alerts, so that no two post the same. */
export async function sendCourier(plan: NightPlan, unstored?: Night): Promise<void> {
  const workflowId = `${unstored?.run ?? plan.schedule}-alerts@${plan.store.id.slice(0, 8)}`;
  await startChild(courier, { workflowId, args: [plan, unstored], parentClosePolicy: 'ABANDON' }).catch(
    (error: Error) => {
      if (error.name !== 'WorkflowExecutionAlreadyStartedError') throw error;
    },
  );
}

/** Goes on trying between nights. It outlasts a refusal too, since the worker may come back with another address. */
export async function courier(plan: NightPlan, unstored?: Night): Promise<void> {
  for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    await sleep(Math.min(FIRST_WAIT_MS * 2 ** attempt, LONGEST_WAIT_MS));
    const delivery = unstored ? once.postAlert(plan.webhook as string, unstored) : once.deliverWaiting(plan);
    if (!(await errorOf(delivery))) return;
  }
}
