import type { Pin } from '../engine/pin.js';
import { InputError } from '../errors.js';
import { indexCells, type WantedCells } from '../store/cell-index.js';
import type { Store } from '../store/store.js';
import { contentFreeCells } from './content-free.js';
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

/** Work for a pool: a pair's cells, or a part of them. */
export interface Job extends Pair {
  /** The blob of a `Part`. */
  part?: string;
}

export interface SurveyedJob extends Job, Remaining {
  /** Whether the store has its cells, and its content-free ones. */
  done: boolean;
}

export async function remainingOf(
  store: Store,
  cells: PairCells,
  wanted: WantedCells = cells,
): Promise<Remaining> {
  const index = await indexCells(store, wanted);
  return { missing: index.missing, tokens: estimateTokens(cells.frame, findGaps(wanted, index)) };
}

/** What each model and task of a run still lacks. An unpinned model lacks everything. */
export async function surveyRun(run: Run, pins: (Pin | null)[]): Promise<SurveyedJob[]> {
  const surveyed = [];
  for (const pair of pairsOf(run.spec)) {
    const pin = pins[pair.model];
    // A task that doesn't suit its model fails by itself when its turn comes.
    const cells = pin && (await run.cells(pair, pin).catch(unlessInputError));
    const everything = { missing: run.spec.tasks[pair.task].cells, tokens: 0 };
    const remaining = cells ? await remainingOf(run.store, cells) : everything;
    const contentFree = cells && (await indexCells(run.store, contentFreeCells(run.spec, cells)));
    surveyed.push({ ...pair, ...remaining, done: remaining.missing === 0 && !contentFree?.missing });
  }
  return surveyed;
}

function unlessInputError(error: unknown): undefined {
  if (error instanceof InputError) return undefined;
  throw error;
}
