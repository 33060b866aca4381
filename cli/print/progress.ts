import { count } from '../../lib/wording.js';
import type { JobOptions, Progress, RunEvent } from '../../runs/common/options.js';
import { formatDuration, say } from './output.js';

const BAR_WIDTH = 24;
const PLAIN_LINE_MS = 15_000;
const CLEAR_LINE = '\r\x1b[2K';

function describeProgress({ cells, unit, tokensPerSecond, secondsLeft }: Progress): string {
  const parts = [`${count(cells.done)} of ${count(cells.total)} ${unit ?? 'cells'}`];
  if (tokensPerSecond) parts.push(`${count(tokensPerSecond)} tokens/s`);
  if (secondsLeft && cells.done < cells.total) parts.push(`${formatDuration(secondsLeft)} left`);
  return parts.join(', ');
}

export function sayMessage(event: RunEvent): void {
  if (event.type === 'message') say(event.level === 'warning' ? `warning: ${event.text}` : event.text);
}

/** A bar on a terminal, and throttled plain lines anywhere else. */
class ProgressDisplay {
  private bar = '';
  private lastLine = { time: 0, done: -1 };

  show(event: RunEvent): void {
    if (event.type === 'message') {
      if (this.bar) process.stderr.write(CLEAR_LINE);
      sayMessage(event);
    } else if (process.stderr.isTTY) {
      const filled = Math.floor((BAR_WIDTH * event.cells.done) / event.cells.total);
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
    const { done, total } = progress.cells;
    if (done === this.lastLine.done || (done < total && Date.now() - this.lastLine.time < PLAIN_LINE_MS))
      return;
    this.lastLine = { time: Date.now(), done };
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
