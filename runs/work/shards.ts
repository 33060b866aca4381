import type { Part } from '../../lib/analysis/measured-task.js';
import type { Backend, Pin } from '../../lib/backends/backend.js';
import { withDocuments } from '../../lib/datasets/documents.js';
import { exampleKey, shownKey, type Example, type Sample } from '../../lib/datasets/sample.js';
import { InputError, PermanentError } from '../../lib/errors.js';
import type { CellPrompt } from '../../lib/prompts/cell-prompt.js';
import type { Frame } from '../../lib/prompts/frame.js';
import { mostAnswers } from '../../lib/prompts/render.js';
import { CellError, type Cells } from '../../lib/scoring/cells.js';
import { indexCells, indexFormerCells, type WantedCells } from '../../lib/store/cell-index.js';
import { cellsIdOf, cellsPrefix, chunksPrefix } from '../../lib/store/keys.js';
import { planShards, type PlannedShard } from '../../lib/store/plan-shards.js';
import type { Rectangle, Slice } from '../../lib/store/shard-key.js';
import { readShards, writeShard } from '../../lib/store/shards.js';
import type { Store } from '../../lib/store/store.js';
import { VERSION } from '../../lib/version.js';
import type { Run } from '../catalog/run.js';
import { cellsOfPart, contentFreeCells, formerFolder, type Scorer } from '../spec/cells.js';
import type { Spec } from '../spec/spec.js';
import type { Assignment } from './missing.js';

/** Keeps a workflow's history, and the plan's payload, far below Temporal's limits. */
export const SHARDS_A_PLAN = 1000;

/** What all shards of one model and task have in common. */
export interface ShardContext {
  pin: Pin;
  prefix: string;
  /** The hashes of two blobs. The sample is read only to name a row in an error. */
  frame: string;
  sample: string;
}

export interface TaskPlan {
  context: ShardContext;
  /** A shard of content-free inputs goes to another folder, and its cells are not counted. `own` overrides the context. */
  shards: (PlannedShard & { contentFreePrefix?: string; own?: Partial<ShardContext> })[];
  /** The plan is full: there may be more to do after it. */
  more: boolean;
}

/** Plans the next shards of an assignment: those of the cells that the store lacks. */
export async function planTask(run: Run, assignment: Assignment, pin: Pin): Promise<TaskPlan> {
  const { store, spec } = run;
  const cells = await run.cells(assignment, pin);
  const plan = async (wanted: WantedCells, limits?: Spec['shard']): Promise<PlannedShard[]> => {
    const index = await indexCells(store, wanted);
    return planShards(store, wanted, index, { frame: cells.frame, pin, limits, most: SHARDS_A_PLAN });
  };
  const wanted = assignment.part ? cellsOfPart(cells, await store.getBlob<Part>(assignment.part)) : cells;
  const shards = await plan(wanted, spec.shard);
  const more = shards.length === SHARDS_A_PLAN;
  const contentFree = contentFreeCells(run.kind, cells);
  const extra = (more ? [] : await plan(contentFree)).map((shard) => ({
    ...shard,
    contentFreePrefix: contentFree.prefix,
  }));
  // The scorer is stored so that a reader can tell what a folder of cells is.
  const [frame] = await Promise.all([store.putBlob(cells.frame), store.putBlob(cells.scorer)]);
  const context = { pin, prefix: cells.prefix, frame, sample: spec.tasks[assignment.task].sample };
  return { context, shards: [...shards, ...extra], more };
}

/** Scores a rectangle and stores it. Nothing is stored unless every cell is a finite number. */
export async function computeShard(
  store: Store,
  backend: Backend,
  context: ShardContext,
  rectangle: Rectangle,
  signal?: AbortSignal,
): Promise<{ tokens: number; reused?: number; note?: string }> {
  const read = async <T>({ list, from, to }: Slice): Promise<T[]> =>
    (await store.getBlob<T[]>(list)).slice(from, to);
  const [frame, examples, prompts] = await Promise.all([
    store.getBlob<Frame>(context.frame),
    read<Example>(rectangle.examples).then((own) => withDocuments(own, (pack) => store.getBlob(pack))),
    read<CellPrompt>(rectangle.prompts),
  ]);
  const cells = { frame, examples, prompts };
  const stored = await doubtfulCells(store, context, cells);
  const { grid, tokens, reused, note, metadata } = await backend
    .score(context.pin, { ...cells, stored }, signal)
    .catch(async (error: unknown) => {
      throw error instanceof CellError
        ? withRow(error, context.pin, await store.getBlob(context.sample))
        : error;
    });
  const counts = { tokens: String(tokens), ...(reused && { reused: String(reused) }) };
  await writeShard(store, context.prefix, rectangle, grid, { ...metadata, ...counts, spellsweep: VERSION });
  return { tokens, reused, note };
}

/** What scoring version 1 stored for those of a shard's cells that only their tokens can prove right or wrong. */
async function doubtfulCells(
  store: Store,
  { pin, prefix }: ShardContext,
  cells: Cells,
): Promise<Cells['stored']> {
  const { frame, examples, prompts } = cells;
  const id = cellsIdOf(prefix);
  const former = formerFolder(pin, await store.getBlob<Scorer>(id.scorer), frame)?.within('likely');
  if (!former) return undefined;
  const sharedPrefix = prefix.startsWith(chunksPrefix(id)) ? cellsPrefix(id) : undefined;
  const wanted = { prefix, sharedPrefix, former, examples, prompts };
  const index = await indexFormerCells(store, wanted);
  if (index.shards.length === 0) return undefined;
  const { grid, damaged } = await readShards(store, wanted, index, mostAnswers(frame, examples));
  const holds = Array.from(index.sources, (at) => at >= 0 && !damaged.includes(index.shards[at].key));
  return { frame: former.method.frame, grid, holds };
}

function withRow(error: CellError, pin: Pin, sample: Sample): Error {
  const row = sample.rows.find((candidate) => exampleKey(candidate) === exampleKey(error.example))?.row;
  const where = row
    ? `row ${row} of ${sample.source}`
    : `the input ${JSON.stringify(shownKey(error.example))}`;
  const message = `${pin.id}, prompt ${JSON.stringify(error.prompt)}, ${where}: ${error.message}`;
  return error.fault === 'overflow' ? new InputError(message) : new PermanentError(message);
}
