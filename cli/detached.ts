import type { ResultFlags } from './options.js';
import { printResult, say } from './output.js';

export function printDetached(run: string, flags: ResultFlags): void {
  say(`Started. \`spellsweep status ${run}\` shows its progress.`);
  printResult({ run, state: 'running' }, flags, () => run);
}
