import { enginePython } from '../lib/backends/engine/python.js';
import { packagePath } from '../lib/paths.js';
import { log, output, show, type Bench } from './setup.js';
import { timedSweep, type TimedSweep } from './timed-sweep.js';

/** Operations a second. */
interface Rate {
  sustained: number;
  best: number;
  /** Sustained, by the product that the engine uses, which may be faster than `torch.mm`. */
  engine: number;
}

export interface RatedSweep extends TimedSweep {
  rate: Rate;
}

async function matrixRate(): Promise<Rate> {
  const script = packagePath('bench/python/matmul.py');
  return JSON.parse(
    await output(await enginePython(log), [script], { PYTHONPATH: packagePath('engine') }),
  ) as Rate;
}

/** The speed of shared cores drifts, so their rate is measured on both sides of the sweep. */
export async function ratedSweep(bench: Bench, config: object): Promise<RatedSweep> {
  const before = await matrixRate();
  const sweep = await timedSweep(bench, config);
  const after = await matrixRate();
  const sustained = (before.sustained + after.sustained) / 2;
  const engine = (before.engine + after.engine) / 2;
  return { ...sweep, rate: { sustained, engine, best: Math.max(before.best, after.best) } };
}

/** Counts two operations for each weight and token, and `extra` operations in all. */
export function showShare(name: string, sweep: RatedSweep, extra = 0): void {
  const { summary, tokens, scoringSeconds, engineSeconds, rate } = sweep;
  const achieved = (2 * summary.results[0].parameters * tokens + extra) / scoringSeconds;
  const share = (of: number): string => `${((100 * achieved) / of).toFixed(0)}% of ${(of / 1e9).toFixed(0)}`;
  const waiting = 100 * (1 - engineSeconds / scoringSeconds);
  show(
    name,
    `${(tokens / scoringSeconds).toFixed(0)} tokens/s, ${share(rate.sustained)} GFLOP/s sustained ` +
      `(${share(rate.best)} at best, ${share(rate.engine)} by the engine's own product); the engine waits ${waiting.toFixed(1)}% of the time`,
  );
}
