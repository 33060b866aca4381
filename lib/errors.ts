/** A failure whose message is the whole story: shown without a stack trace. */
export class ExplainedError extends Error {
  override name = 'ExplainedError';
}

/** Gives a config key, such as `data.text`, the name that the user knows it by: itself, or a flag. */
export type KeyNamer = (key: string) => string;

/** Part of a message. One that mentions a config key is a function, so that a command can name its flag instead. */
export type Wording = string | ((key: KeyNamer) => string);

/** Bad usage, config or data. The message names the file, row or key, and the fix. Never retried. */
export class InputError extends ExplainedError {
  override name = 'InputError';
  readonly parts: Wording[];

  constructor(...parts: Wording[]) {
    super(wordWith((key) => key, parts));
    this.parts = parts;
  }
}

export function wordWith(key: KeyNamer, parts: Wording[]): string {
  return parts.map((part) => (typeof part === 'string' ? part : part(key))).join('');
}

/** The job was cancelled, or its caller stopped waiting for it. */
export class StoppedError extends ExplainedError {
  override name = 'AbortError';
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

/** For `catch`, where the caller can do without what the input's fault has cost it. */
export function unlessInputError(error: unknown): undefined {
  if (error instanceof InputError) return undefined;
  throw error;
}
