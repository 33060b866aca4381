import { CommanderError } from 'commander';
import { ExplainedError, InputError, messageOf } from '../lib/errors.js';
import { redact } from '../lib/secrets.js';
import { say } from './output.js';

export const EXIT = { failure: 1, badInput: 2, regression: 3 };

/** Explains an error on stderr, and gives the exit code for it. */
export function exitCodeFor(error: unknown): number {
  // Commander has printed its own message.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT.badInput;
  const detail = process.env.SPELLSWEEP_DEBUG && error instanceof Error ? error.stack : undefined;
  const hint = error instanceof ExplainedError || detail ? '' : ' (SPELLSWEEP_DEBUG=1 shows where.)';
  say(`error: ${redact(detail ?? messageOf(error))}${hint}`);
  return error instanceof InputError ? EXIT.badInput : EXIT.failure;
}
