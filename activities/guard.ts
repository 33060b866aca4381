import { ApplicationFailure, CancelledFailure, Context } from '@temporalio/activity';
import { EngineError } from '../lib/backends/engine/process.js';
import { InputError, messageOf, PermanentError } from '../lib/errors.js';
import { NoCredentialsError } from '../lib/store/objects.js';
import { redact, type Log } from '../lib/log.js';

const HEARTBEAT_MS = 1000;

/** Why each activity waits, while it does. */
const waits = new WeakMap<Context, string | undefined>();

/** Puts a note into the current activity's heartbeats, where a client can read it. */
export function noteWait(note?: string): void {
  waits.set(Context.current(), note);
}

type Activity = (...args: never[]) => Promise<unknown>;

/**
 * Gives activities their heartbeat, cancellation and failure policy. The heartbeat says only that the worker
 * lives; a hung engine is caught by its own watchdog, which knows that loading may take far longer than a pass.
 */
export function guarded<T extends Record<keyof T, Activity>>(activities: T, log: Log): T {
  const entries = Object.entries<Activity>(activities).map(([name, activity]) => [
    name,
    async (...args: never[]): Promise<unknown> => {
      const context = Context.current();
      const heartbeat = setInterval(() => context.heartbeat(waits.get(context)), HEARTBEAT_MS);
      try {
        return await Promise.race([activity(...args), context.cancelled]);
      } catch (error) {
        if (error instanceof CancelledFailure) throw error;
        const failure =
          error instanceof ApplicationFailure ? error : ApplicationFailure.create(describeFailure(error));
        if (!failure.nonRetryable)
          log.warn(`${name} failed on attempt ${context.info.attempt}: ${failure.message}`);
        throw failure;
      } finally {
        clearInterval(heartbeat);
      }
    },
  ]);
  return Object.fromEntries(entries) as T;
}

export interface FailureDescription {
  message: string;
  type: string;
  nonRetryable: boolean;
}

export function describeFailure(error: unknown): FailureDescription {
  const nonRetryable =
    (error instanceof InputError && !(error instanceof NoCredentialsError && error.mayPass)) ||
    error instanceof PermanentError ||
    (error instanceof EngineError && error.kind === 'permanent');
  const type = error instanceof Error ? error.name : 'Error';
  return { message: redact(messageOf(error)), type, nonRetryable };
}
