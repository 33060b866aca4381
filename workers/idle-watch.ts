import { setTimeout as sleep } from 'node:timers/promises';
import type { ActivityInterceptorsFactory } from '@temporalio/worker';

const CHECK_MS = 200;

/** Notices when a process's workers have had nothing to do for a while. */
export class IdleWatch {
  private underWay = 0;
  private lastBusy = 0;

  readonly interceptor: ActivityInterceptorsFactory = () => ({
    inbound: {
      execute: (input, next) => {
        this.underWay++;
        return next(input).finally(() => {
          this.underWay--;
          this.lastBusy = Date.now();
        });
      },
    },
  });

  /** Resolves once no activity has run for `seconds`, counted from now at the earliest. */
  async idleFor(seconds: number): Promise<void> {
    this.lastBusy = Date.now();
    while (this.underWay > 0 || Date.now() - this.lastBusy < seconds * 1000)
      await sleep(CHECK_MS, undefined, { ref: false });
  }
}
