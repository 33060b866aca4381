/** A failure whose message is the whole story: shown without a stack trace. */
export class ExplainedError extends Error {
  override name = 'ExplainedError';
}

/** Bad usage, config or data. The message names the file, row or key, and the fix. Never retried. */
export class InputError extends ExplainedError {
  override name = 'InputError';
}

/** A failure that is not the input's fault, but that another attempt would only repeat. */
export class PermanentError extends ExplainedError {
  override name = 'PermanentError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a Node system error, such as ENOENT. */
export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}
