import type { Pin } from '../../lib/backends/backend.js';
import { unlessInputError } from '../../lib/errors.js';
import { indexCells, type WantedCells } from '../../lib/store/cell-index.js';
import { estimateTokens, findGaps } from '../../lib/store/plan-shards.js';
import { unlessDamaged, type Store } from '../../lib/store/store.js';
import type { Run } from '../catalog/run.js';
import { contentFreeCells, type TaskCells } from '../spec/cells.js';
import { resultsOf, type ResultIndex } from '../spec/spec.js';

export interface Remaining {
  /** Cells that are not stored. */
  missing: number;
  /** The estimated tokens to compute them. */
  tokens: number;
}

/** Work for a pool: all cells of one result, or a part of them. */
export interface Assignment extends ResultIndex {
  /** The blob of a `Part`. */
  part?: string;
  /** In a run of `predict`: the blob of a list of `Piece`s, which take the place of the task's rows and prompts. */
  pieces?: string;
}

export interface CountedAssignment extends Assignment, Remaining {
  /** Whether the store has its cells, and its content-free ones. */
  done: boolean;
}

export async function remainingOf(
  store: Store,
  cells: TaskCells,
  wanted: WantedCells = cells,
): Promise<Remaining> {
  const index = await indexCells(store, wanted);
  return { missing: index.missing, tokens: estimateTokens(cells.frame, findGaps(wanted, index), cells.pin) };
}

/** What each model and task of a run still lacks. An unpinned model lacks everything. */
export async function countMissing(run: Run, pins: (Pin | null)[]): Promise<CountedAssignment[]> {
  const counted = [];
  for (const result of resultsOf(run.spec)) {
    const pin = pins[result.model];
    // A task that doesn't suit its model fails by itself when its turn comes.
    const cells = pin && (await run.cells(result, pin).catch(unlessInputError));
    const everything = { missing: run.spec.tasks[result.task].cells, tokens: 0 };
    const remaining = cells ? await remainingOf(run.store, cells) : everything;
    const contentFree = cells && (await indexCells(run.store, contentFreeCells(run.kind, cells)));
    counted.push({ ...result, ...remaining, done: remaining.missing === 0 && !contentFree?.missing });
  }
  return counted;
}

/**
 * Forgets the pin of each model folder that failed before any of its cells was stored. The user may have mended the
 * folder, which changes its revision, and no cell of the old revision exists to be mixed with the new one's.
 */
export async function unpinFailedFolders(run: Run): Promise<void> {
  const pins = await run.pins();
  const failures = (await run.read('status').catch(unlessDamaged))?.failures ?? [];
  const failed = new Set(failures.map(({ model }) => model).filter((model) => pins[model]?.folder));
  if (failed.size === 0) return;
  for (const { model, task, missing } of await countMissing(run, pins))
    if (missing < run.spec.tasks[task].cells) failed.delete(model);
  await run.write('pins', { pins: pins.map((pin, model) => (failed.has(model) ? null : pin)) });
}
