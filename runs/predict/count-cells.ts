import type { Pin } from '../../lib/backends/backend.js';
import type { Prompt } from '../../lib/config/types.js';
import type { Sample } from '../../lib/datasets/sample.js';
import { hashValue } from '../../lib/hash.js';
import { sumOf } from '../../lib/lists.js';
import { chunkPrefix } from '../../lib/store/keys.js';
import { estimateTokens } from '../../lib/store/plan-shards.js';
import { cellsIn, parseShardKey } from '../../lib/store/shard-key.js';
import { unlessDamaged } from '../../lib/store/store.js';
import type { Run } from '../catalog/run.js';
import type { TaskCells } from '../spec/cells.js';
import { remainingOf, type Remaining } from '../work/missing.js';
import { storedFit } from './answers.js';
import { jobOf, scoresSample, type Job } from './job.js';
import { pieceCells } from './pieces.js';

/** All the cells of a run that keeps this many prompts: the file's, and those that only the fit needs. */
export async function neededCells(run: Run, job: Job, kept: number): Promise<number> {
  const foreign = scoresSample(job, run.kind.calibration) ? job.foreignExamples : 0;
  return (
    (sumOf(job.chunks, ({ examples }) => examples) + foreign) * kept + (await droppedCells(run, job, kept))
  );
}

/** The cells of the prompts that were tried and not kept. */
export async function droppedCells({ store, spec }: Run, { trial }: Job, kept: number): Promise<number> {
  if (!trial) return 0;
  const pool = await store.getBlob<Prompt[]>(spec.tasks[0].prompts);
  return (await store.getBlob<Sample>(trial)).rows.length * (pool.length - kept);
}

/**
 * What each chunk lacks. After the first, that is judged from the names in its folder alone, which is quick and good
 * enough to show progress. Planning finds out exactly.
 */
export async function chunksRemaining(run: Run, job: Job, pin: Pin, prompts: string): Promise<Remaining[]> {
  const [first, ...rest] = job.chunks;
  const cells = await pieceCells(run.store, run.spec.tasks[0], { ...first, prompts }, pin);
  const tokens = tokensPerCell(cells);
  const remaining = [await remainingOf(run.store, cells)];
  for (const { folder = '', examples } of rest) {
    const keys = await run.store.objects.list(chunkPrefix(cells.id, folder));
    const stored = sumOf(
      keys.flatMap((key) => parseShardKey(key) ?? []),
      cellsIn,
    );
    const missing = Math.max(0, examples * cells.prompts.length - stored);
    remaining.push({ missing, tokens: Math.round(missing * tokens) });
  }
  return remaining;
}

export function tokensPerCell(cells: TaskCells): number {
  return estimateTokens(cells.frame, [cells]) / (cells.examples.length * cells.prompts.length);
}

/** Until the fit is learnt, the total is that of keeping every prompt. */
export async function countCells(run: Run): Promise<{ total: number; missing: number }> {
  const isCompleted = (await run.read('status').catch(unlessDamaged))?.state === 'completed';
  const summary = isCompleted && (await run.read('summary').catch(unlessDamaged));
  if (summary) return { total: summary.cells.total, missing: 0 };
  const [[pin], job] = await Promise.all([run.pins(), jobOf(run)]);
  const fit = pin && (await storedFit(run, pin));
  const [task] = run.spec.tasks;
  const kept = fit?.prompts ?? (await run.store.getBlob<Prompt[]>(task.prompts));
  const total = await neededCells(run, job, kept.length);
  if (!pin) return { total, missing: total };
  if (fit) {
    const remaining = await chunksRemaining(run, job, pin, hashValue(kept));
    return { total, missing: sumOf(remaining, ({ missing }) => missing) };
  }
  const sample = await pieceCells(run.store, task, { sample: job.sample, prompts: task.prompts }, pin);
  const stored = sample.examples.length * kept.length - (await remainingOf(run.store, sample)).missing;
  return { total, missing: Math.max(0, total - stored) };
}
