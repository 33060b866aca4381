import type { Client } from '@temporalio/client';
import { messageOf } from '../../lib/errors.js';
import type { Live } from '../../runs/catalog/lease.js';
import type { Run } from '../../runs/catalog/run.js';
import { requiredTemporal, withClient } from './connection.js';
import { findWorkers, lostWorkerWarnings, missingWorkerWarnings, type PoolWorkers } from './pools.js';
import { queryProgress, rateOf, waitNotes } from './progress.js';

export interface LiveStatus extends Live {
  pools?: PoolWorkers[];
}

/** What only Temporal knows of a run whose workflow is open on the configured server since `began`. */
export function liveStatus(run: Run, workflow: string, began: string): Promise<LiveStatus> {
  const ask = async (client: Client): Promise<LiveStatus> => {
    const names = run.spec.models.map(({ pool }) => pool);
    const pools = await findWorkers(client, names, began);
    const [isAnswerable, ...isScoring] = pools.map(({ workers }) => workers.length > 0);
    const report = isAnswerable ? await queryProgress(client, workflow).catch(() => undefined) : undefined;
    const waits = await waitNotes(client, [workflow, ...(report?.children ?? [])]);
    const warnings = [
      ...lostWorkerWarnings(pools),
      ...missingWorkerWarnings(pools),
      ...(report?.tally.notes ?? []),
      ...waits,
    ];
    const rate = report && isScoring.includes(true) ? rateOf(report) : undefined;
    return { pools, failures: report?.tally.failures, rate, warnings };
  };
  return withClient(requiredTemporal('The run is on a fleet.'), ask).catch((error: unknown) => ({
    warnings: [messageOf(error)],
  }));
}
