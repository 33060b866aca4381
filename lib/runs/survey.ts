import type { Pin } from '../engine/pin.js';
import { InputError } from '../errors.js';
import { indexCells } from '../store/cell-index.js';
import type { Store } from '../store/store.js';
import type { PairCells } from './pair-cells.js';
import { estimateTokens, findGaps } from './plan-shards.js';
import type { Run } from './run.js';
import { pairsOf, type Pair } from './spec.js';

export interface Remaining {
  /** Cells that are not stored. */
  missing: number;
  /** The estimated tokens to compute them. */
  tokens: number;
}

export async function remainingOf(store: Store, cells: PairCells): Promise<Remaining> {
  const index = await indexCells(store, cells);
  return { missing: index.missing, tokens: estimateTokens(cells.frame, findGaps(cells, index)) };
}

/** What each model and task of a run still lacks. An unpinned model lacks everything. */
export async function surveyRun(run: Run, pins: (Pin | null)[]): Promise<(Pair & Remaining)[]> {
  const surveyed = [];
  for (const pair of pairsOf(run.spec)) {
    const pin = pins[pair.model];
    // A task that doesn't suit its model fails by itself when its turn comes.
    const cells = pin && (await run.cells(pair, pin).catch(unlessInputError));
    const everything = { missing: run.spec.tasks[pair.task].cells, tokens: 0 };
    surveyed.push({ ...pair, ...(cells ? await remainingOf(run.store, cells) : everything) });
  }
  return surveyed;
}

function unlessInputError(error: unknown): undefined {
  if (error instanceof InputError) return undefined;
  throw error;
}
