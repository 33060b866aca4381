import type { Pin } from '../../lib/backends/backend.js';
import { NEUTRAL_INPUTS } from '../../lib/ensemble/pool.js';
import { indexCells, type WantedCells } from '../../lib/store/cell-index.js';
import { chunkPrefix } from '../../lib/store/keys.js';
import { planShards } from '../../lib/store/plan-shards.js';
import type { Run } from '../catalog/run.js';
import { readCells, type TaskReading } from '../results/measure.js';
import { cellsOfInputs, contentFreeCells, taskCells, type Blobs, type TaskCells } from '../spec/cells.js';
import { ONLY_RESULT, type TaskSpec } from '../spec/spec.js';
import { SHARDS_A_PLAN, type TaskPlan } from '../work/shards.js';
import type { Chunk } from './job.js';

/** Some rows under some prompts: a chunk, or a sample to learn from. Both are blobs. */
export interface Piece extends Pick<Chunk, 'sample' | 'folder'> {
  prompts: string;
  /** In place of the rows, the content-free inputs of CC are scored, or the neutral inputs that a mixture needs. */
  contentFree?: true | 'neutral';
}

export async function pieceCells(blobs: Blobs, task: TaskSpec, piece: Piece, pin: Pin): Promise<TaskCells> {
  const { sample, prompts, folder } = piece;
  const cells = await taskCells(blobs, { ...task, sample, prompts }, pin);
  return folder ? { ...cells, prefix: chunkPrefix(cells.id, folder), sharedPrefix: cells.prefix } : cells;
}

export function contentFreeOf(piece: Piece, cells: TaskCells): WantedCells {
  if (piece.contentFree === 'neutral') return cellsOfInputs(cells, NEUTRAL_INPUTS);
  return contentFreeCells({ wholeGrid: false, calibration: piece.contentFree ? 'cc' : 'none' }, cells);
}

/** As much of a piece as is stored. */
export async function readPiece(
  run: Run,
  pin: Pin,
  piece: Piece,
  preferred?: Set<string>,
): Promise<TaskReading & { isWhole: boolean }> {
  const cells = await pieceCells(run.store, run.spec.tasks[0], piece, pin);
  const found = await readCells(run, ONLY_RESULT, pin, [cells, contentFreeOf(piece, cells)], preferred);
  return { ...found, isWhole: piece.contentFree ? found.contentFreeStored : found.missing === 0 };
}

/** Plans the next shards of the pieces in the blob `list`, with one piece in memory at a time. */
export async function planPieces({ store, spec }: Run, list: string, pin: Pin): Promise<TaskPlan> {
  const shards: TaskPlan['shards'] = [];
  let context: TaskPlan['context'] | undefined;
  for (const piece of await store.getBlob<Piece[]>(list)) {
    const cells = await pieceCells(store, spec.tasks[0], piece, pin);
    const { frame, prefix } = cells;
    if (!context) {
      // The scorer is stored so that a reader can tell what a folder of cells is.
      await store.putBlob(cells.scorer);
      context = { pin, prefix, frame: await store.putBlob(frame), sample: piece.sample };
    }
    const wanted = piece.contentFree ? contentFreeOf(piece, cells) : cells;
    const own = piece.contentFree
      ? { contentFreePrefix: wanted.prefix }
      : { own: { prefix, sample: piece.sample } };
    const sizing = { frame, pin, limits: spec.shard, most: SHARDS_A_PLAN - shards.length };
    for (const shard of await planShards(store, wanted, await indexCells(store, wanted), sizing))
      shards.push({ ...shard, ...own });
    if (shards.length === SHARDS_A_PLAN) break;
  }
  return { context: context as TaskPlan['context'], shards, more: shards.length === SHARDS_A_PLAN };
}
