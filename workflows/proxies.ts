import { proxyActivities, type ActivityOptions } from '@temporalio/workflow';
import type { ControlActivities } from '../activities/control.js';
import type { PoolActivities } from '../activities/pool.js';

// Pre-emptions use up attempts, so there are ten; together they outlast four minutes of a server being down.
const retry = { maximumAttempts: 10, initialInterval: '1s', maximumInterval: '1m' } as const;

/** Analysis holds the event loop for seconds at a time, which delays its heartbeats. */
export const CONTROL_OPTIONS: ActivityOptions = {
  startToCloseTimeout: '1h',
  heartbeatTimeout: '30s',
  cancellationType: 'TRY_CANCEL',
  retry,
};

/** The deadline covers loading the largest model. There is none on waiting: a pool's workers may come days later. */
export function poolOptions(taskQueue: string): ActivityOptions {
  return {
    taskQueue,
    startToCloseTimeout: '6h',
    heartbeatTimeout: '15s',
    cancellationType: 'TRY_CANCEL',
    retry,
  };
}

export const control = proxyActivities<ControlActivities>(CONTROL_OPTIONS);

export function poolOn(taskQueue: string): PoolActivities {
  return proxyActivities<PoolActivities>(poolOptions(taskQueue));
}
