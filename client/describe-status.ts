// A run's status in words, for the terminal and the dashboard alike.
import { describeResult } from '../lib/analysis/results.js';
import { count, durationRange, formatDuration } from '../lib/wording.js';
import type { RunStatus } from './status.js';

/** Such as "running, 120 of 400 cells, 40 s elapsed, 900 tokens/s, 2 min left". */
export function describeStatus(status: RunStatus): string {
  const { state, step, answers, cells, elapsedSeconds, tokensPerSecond, secondsLeft, leastSecondsLeft } =
    status;
  const isBound = answers === 'none' && state !== 'completed';
  return [
    step ?? state,
    `${count(cells.done)} of ${isBound ? 'at most ' : ''}${count(cells.total)} cells`,
    elapsedSeconds && `${formatDuration(elapsedSeconds)} elapsed`,
    tokensPerSecond && `${count(tokensPerSecond)} tokens/s`,
    secondsLeft && `${durationRange(secondsLeft, leastSecondsLeft)} left`,
  ]
    .filter(Boolean)
    .join(', ');
}

export function describeFiles({ files }: RunStatus): string | undefined {
  return files && `It reads ${[files.input].flat().join(', ')}, and writes ${files.out}.`;
}

/** Its failures, its warnings and what to do. */
export function notesOn({ failures, warnings, advice }: RunStatus): string[] {
  const failed = failures.map(({ model, task, language, seed, message }) => {
    const what = model && task ? describeResult({ model, task, language, seed }) : model;
    return `Failed${what ? `, ${what}` : ''}: ${message}`;
  });
  return [...failed, ...warnings, ...(advice ? [advice] : [])];
}
