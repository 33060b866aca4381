import type { Summary } from '../../lib/summary/summary.js';
import { count } from '../../lib/wording.js';

export const EXIT = { failure: 1, badInput: 2, regression: 3, inconclusive: 4 };

export interface ResultFlags {
  store?: string;
  json?: boolean;
}

/** Shows control characters as escapes, so that a prompt or a file's text can't drive the terminal. */
function printable(text: string): string {
  return text.replace(
    /(?![\n\t])\p{Cc}/gu,
    (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, '0')}`,
  );
}

/** Progress and logs go to stderr. */
export function say(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

/** Results go to stdout, as JSON or for people. */
export function printResult<T>(result: T, flags: { json?: boolean }, format: (result: T) => string): void {
  process.stdout.write(`${flags.json ? JSON.stringify(result, null, 2) : printable(format(result))}\n`);
}

export function describeCells({ total, computed, reused }: Summary['cells']): string {
  const spared = total - computed - reused;
  const counts = `${count(total)} cells, ${count(computed)} computed, ${count(reused)} reused`;
  return spared > 0 ? `${counts}, ${count(spared)} not scored` : counts;
}

export function printDetached(run: string, flags: ResultFlags): void {
  printResult({ run, state: 'running' }, flags, () => run);
}
