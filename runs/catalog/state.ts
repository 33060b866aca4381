// The one place that decides a run's state.
import { isCopyOf, placeOf } from '../../lib/store/copies.js';
import { stillHolds } from '../../lib/store/leases.js';
import { EXPIRY_MS, readLease, type Live, type RunAddress } from './lease.js';
import { readRecord } from './records.js';
import type { RunState, StatusRecord } from './run.js';

export interface Standing {
  /** `interrupted`: it never ended, and nothing runs it now. */
  state: RunState | 'interrupted';
  record?: StatusRecord;
  /** What the command that runs it said last. */
  live?: Live;
  /** The id of its open workflow, where this command's Temporal server has that. */
  workflow?: string;
  /** What stopped it, where the store couldn't be told. */
  error?: string;
  /** What can't be seen from here, or why the record doesn't hold. */
  warning?: string;
}

/** What Temporal knows of a run that its record calls running on a fleet. */
export type AskServer = (run: RunAddress, record: StatusRecord) => Promise<Omit<Standing, 'record' | 'live'>>;

/** Without `askServer`, a run on a fleet is what its record says. */
export async function stateOf(run: RunAddress, askServer?: AskServer): Promise<Standing> {
  const read = () => readRecord<StatusRecord>(run.store, run.id, 'status');
  const record = await read();
  if (!record) return { state: 'interrupted' };
  if (record.state !== 'running' && !record.unwritten) return { state: record.state, record };
  const found = await stateOfUnended(run, record, askServer);
  // It may have ended in good order while we looked.
  const hasChanged = found.state !== 'running' && (await read())?.updatedAt !== record.updatedAt;
  return hasChanged ? stateOf(run, askServer) : { ...found, record };
}

async function stateOfUnended(
  run: RunAddress,
  record: StatusRecord,
  askServer?: AskServer,
): Promise<Standing> {
  const { store: began = run.store.location, owner, unwritten, updatedAt } = record;
  const isCopy = await isCopyOf(run.store, began);
  if (isCopy) {
    const warning = `${run.id} was going in ${began} when this copy was made. Nothing runs it in the copy.`;
    return { state: 'interrupted', warning };
  }
  if (owner ?? unwritten) {
    const lease = await readLease(run);
    const holder = lease ?? (owner && { ...owner, renewedAt: updatedAt });
    if (holder && stillHolds(holder, EXPIRY_MS)) return { state: 'running', live: lease?.live };
    return { state: 'interrupted', live: { failures: lease?.live.failures } };
  }
  if (isCopy === undefined) {
    const warning = `${run.id} began on a fleet whose store is ${began}. This may be a copy of that, so its workers, its failures and whether it still runs can't be seen here.`;
    return { state: 'running', warning };
  }
  return askServer?.(run, record) ?? { state: 'running' };
}

/** Two stores may hold runs of the same id, and share a Temporal server. So may a store and its copy. */
export async function newWorkflowId({ store, id }: RunAddress): Promise<string> {
  return `${id}@${await placeOf(store)}`;
}

/** A record that names no workflow is of a release that went by the store's id. */
export function workflowIn({ store, id }: RunAddress, record: StatusRecord): string {
  return record.workflow ?? `${id}@${store.ref.id.slice(0, 8)}`;
}
