import { ApplicationFailure, isCancellation, rootCause, TemporalFailure } from '@temporalio/workflow';
import type { Failure } from '../activities/control.js';

const INPUT_FAULTS = ['InputError', 'ModelError', 'StoreReadOnlyError'];
const UNWRITABLE_STORE = ['StoreFullError', 'StoreReadOnlyError'];
export const LOST_SHARDS = 'LostShardsError';

export function typeOf(error: unknown): string | null | undefined {
  if (error instanceof ApplicationFailure) return error.type;
  return error instanceof TemporalFailure ? typeOf(error.cause) : undefined;
}

/** The cause of a failed activity or child, in words, and whether the user's input is at fault. */
export function causeOf(error: unknown): Pick<Failure, 'message' | 'input'> {
  const type = typeOf(error);
  return {
    message: rootCause(error) ?? String(error),
    input: INPUT_FAULTS.includes(type ?? ''),
  };
}

/** Turns an error into the failure of a task, or of its whole model. What ends the whole run is thrown on. */
export function failureOf(error: unknown, model: number, task?: number): Failure {
  if (isCancellation(error) || UNWRITABLE_STORE.includes(typeOf(error) ?? '')) throw error;
  return { model, task: typeOf(error) === 'ModelError' ? undefined : task, ...causeOf(error) };
}
