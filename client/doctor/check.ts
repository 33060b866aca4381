import { messageOf } from '../../lib/errors.js';
import { redact } from '../../lib/secrets.js';

export interface Check {
  name: string;
  ok: boolean;
  /** What was found. Where the check fails, it ends with the fix. */
  detail: string;
}

/** `look` gives what it found, or throws an error that has the fix. */
export async function check(name: string, look: () => string | Promise<string>): Promise<Check> {
  try {
    return { name, ok: true, detail: redact(await look()) };
  } catch (error) {
    return { name, ok: false, detail: redact(messageOf(error)) };
  }
}
