import type { Pin } from '../../lib/backends/backend.js';
import { inBatches, sumOf } from '../../lib/lists.js';
import type { Run } from '../catalog/run.js';
import { ONLY_RESULT } from '../spec/spec.js';
import { remainingOf, type CountedAssignment, type Remaining } from '../work/missing.js';
import { chunksRemaining, droppedCells, neededCells, tokensPerCell } from './count-cells.js';
import { jobOf, scoresSample, type Job } from './job.js';
import { learn } from './learn.js';
import { pieceCells, type Piece } from './pieces.js';

/** A pool gets this many chunks at a time: enough to keep a fleet busy, and few enough to plan again and again. */
const CHUNKS_AT_ONCE = 32;
/** In a file with more than this many of those, it gets more at a time, so the workflow's history stays short. */
const MOST_ASSIGNMENTS = 200;

/** What a run of `predict` scores next. */
export interface Stage {
  assignments: CountedAssignment[];
  /** The cells of this stage and all before it. */
  needed: number;
  /** Before the last: the run's cells, and the work after this stage, if all of its prompts are kept. */
  longest?: { cells: number; laterWork: number };
  /** It labels the file. Those before it serve the fit. */
  isLast: boolean;
}

export async function nextStage(run: Run): Promise<Stage> {
  const [[pin], job] = await Promise.all([run.pins(), jobOf(run)]);
  if (!pin) return { assignments: [], needed: 0, isLast: true };
  const learning = await learn(run, job, pin);
  if ('wanted' in learning) return learningStage(run, job, pin, learning.wanted);

  const prompts = await run.store.putBlob(learning.fit.prompts);
  const remaining = await chunksRemaining(run, job, pin, prompts);
  const most = Math.max(CHUNKS_AT_ONCE, job.chunks.length / MOST_ASSIGNMENTS);
  const assignments = [];
  for (const { from, to } of inBatches(job.chunks, () => 1, most)) {
    const pieces = job.chunks.slice(from, to).map(({ sample, folder }) => ({ sample, folder, prompts }));
    assignments.push(await assignmentOf(run, pieces, remaining.slice(from, to)));
  }
  return { assignments, needed: await neededCells(run, job, learning.fit.prompts.length), isLast: true };
}

async function learningStage(run: Run, job: Job, pin: Pin, pieces: Piece[]): Promise<Stage> {
  const [first] = pieces;
  const cells = await pieceCells(run.store, run.spec.tasks[0], first, pin);
  const prompts = cells.prompts.length;
  const remaining = first.contentFree ? [] : [await remainingOf(run.store, cells)];
  const ofSample = scoresSample(job, run.kind.calibration) ? cells.examples.length * prompts : 0;
  const needed = ofSample + (await droppedCells(run, job, prompts));
  const most = await neededCells(run, job, prompts);
  const longest = { cells: most, laterWork: (most - needed) * tokensPerCell(cells) * pin.parameters };
  return { assignments: [await assignmentOf(run, pieces, remaining)], needed, longest, isLast: false };
}

async function assignmentOf(run: Run, pieces: Piece[], remaining: Remaining[]): Promise<CountedAssignment> {
  const missing = sumOf(remaining, (own) => own.missing);
  const isExact = pieces.every(({ folder, contentFree }) => !folder && !contentFree);
  return {
    ...ONLY_RESULT,
    pieces: await run.store.putBlob(pieces),
    missing,
    tokens: sumOf(remaining, ({ tokens }) => tokens),
    done: isExact && missing === 0,
  };
}
