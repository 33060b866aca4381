import { ExplainedError, InputError } from '../lib/errors.js';
import type { RunResult } from './run.js';

/** Messages about data and settings name a config's keys. These commands have flags for them. */
export function rethrowWithFlags(error: unknown): never {
  if (!(error instanceof InputError)) throw error;
  const message = error.message
    .replace(/^[^,]*, (?:tasks|models)\[0\](?:\.id)?(?=:)/, '--model')
    .replace(/^[^,]*, (?:tasks|models)\[0\]\.(?!data)/, '--')
    .replace(/^[^,]*, tasks\[0\]\.data\.?/, '--data ')
    .replace(/\bin data\.(text|label)\b/g, 'with --$1')
    .replace(/\bdata\.(text|label)\b/g, '--$1')
    .replace('labels (--labels)', '--labels')
    .replace('add it to labels', 'add it to --labels, as VALUE or VALUE=WORD');
  const key = /\b(?:[Ss]et|in|Correct|or) data\.(\w+)/.exec(message)?.[1];
  throw new InputError(key ? `${message} (Here that is --data ${key}=VALUE.)` : message);
}

/** Why a run of one task failed. */
export function errorOf({ run, missing: [{ reason, badInput }] }: RunResult): Error {
  return badInput
    ? new InputError(reason)
    : new ExplainedError(`${reason}\nFinished shards are kept: \`spellsweep resume ${run}\` goes on.`);
}
