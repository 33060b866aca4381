import { count, durationRange } from '../../lib/wording.js';
import type { JobOptions, Progress, RunEvent } from '../../runs/start/options.js';
import { say } from './output.js';

const BAR_WIDTH = 24;
const PLAIN_LINE_MS = 15_000;
const CLEAR_LINE = '\r\x1b[2K';

/** A race's total is its bound, so that its bar never runs back. */
function totalOf({ cells, race }: Progress): number {
  return race?.mostCells ?? cells.total;
}

export function describeProgress(progress: Progress): string {
  const { cells, unit = 'cells', tokensPerSecond, secondsLeft, race } = progress;
  const total = totalOf(progress);
  const parts = [`${count(cells.done)} of ${total > cells.total ? 'at most ' : ''}${count(total)} ${unit}`];
  // A narrow terminal cuts the line's end, so the time comes before the rate.
  if (secondsLeft && cells.done < total)
    parts.push(`${durationRange(secondsLeft, race?.leastSecondsLeft)} left`);
  if (tokensPerSecond) parts.push(`${count(tokensPerSecond)} tokens/s`);
  return parts.join(', ');
}

export function sayMessage(event: RunEvent): void {
  if (event.type === 'message') say(event.level === 'warning' ? `warning: ${event.text}` : event.text);
}

/** A bar on a terminal, and throttled plain lines anywhere else. */
class ProgressDisplay {
  private bar = '';
  private lastLine = { time: 0, done: -1, total: -1 };

  show(event: RunEvent): void {
    if (event.type === 'message') {
      if (this.bar) process.stderr.write(CLEAR_LINE);
      sayMessage(event);
    } else if (process.stderr.isTTY) {
      const filled = Math.floor((BAR_WIDTH * event.cells.done) / totalOf(event));
      this.bar = `${'█'.repeat(filled)}${'░'.repeat(BAR_WIDTH - filled)} ${describeProgress(event)}`;
    } else {
      this.showPlain(event);
    }
    if (this.bar) process.stderr.write(CLEAR_LINE + this.bar.slice(0, (process.stderr.columns || 80) - 1));
  }

  end(): void {
    if (this.bar) process.stderr.write('\n');
  }

  private showPlain(progress: Progress): void {
    const [done, total] = [progress.cells.done, totalOf(progress)];
    const isRepeat = done === this.lastLine.done && total === this.lastLine.total;
    if (isRepeat || (done < total && Date.now() - this.lastLine.time < PLAIN_LINE_MS)) return;
    this.lastLine = { time: Date.now(), done, total };
    say(describeProgress(progress));
  }
}

/** Runs a job with its progress on stderr. The first Ctrl-C aborts it in good order; a second ends the process. */
export async function withProgress<T>(job: (options: JobOptions) => Promise<T>): Promise<T> {
  const display = new ProgressDisplay();
  const interrupted = new AbortController();
  const interrupt = (): void => {
    if (interrupted.signal.aborted) process.exit(1);
    interrupted.abort();
    // Some steps, such as building the Python environment, don't listen. Children end with this process.
    setTimeout(() => process.exit(1), 8000).unref();
  };
  process.on('SIGINT', interrupt).on('SIGTERM', interrupt);
  try {
    return await job({ onEvent: (event) => display.show(event), signal: interrupted.signal });
  } finally {
    display.end();
    process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
  }
}
