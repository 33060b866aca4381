import type { MeasuredTask } from '../../lib/analysis/measured-task.js';
import type { Pin } from '../../lib/backends/backend.js';
import { shownKey, type Sample } from '../../lib/datasets/sample.js';
import { hashValue } from '../../lib/hash.js';
import type { PredictionFit } from '../../lib/selection/prediction-fit.js';
import { setAside } from '../../lib/store/shards.js';
import { ShareTally } from '../../lib/summary/class-shares.js';
import { AnswerTally } from '../../lib/summary/labelling.js';
import type { Run } from '../catalog/run.js';
import { learntRows } from './answered-rows.js';
import { answered, withGolds } from './answers.js';
import type { Job } from './job.js';
import { readPiece } from './pieces.js';

export interface Tallied {
  tally: AnswerTally;
  /** Options have none. */
  shares?: ShareTally;
  first?: { measured: MeasuredTask; shards: string[] };
  truncated: number;
  unsure: number;
  /** Labelled rows that the fit or the shots have seen. */
  learnt: number;
  /** Cells. */
  missing: number;
  /** Shards. */
  damaged: number;
}

/** Counts a run's answers, a chunk at a time, and sets damaged shards aside. */
export async function tallyChunks(run: Run, job: Job, pin: Pin, fit: PredictionFit): Promise<Tallied> {
  const [wasSeen, heldOut] = await Promise.all([learntRows(run, job), heldOutRows(run, job, fit)]);
  const found: Tallied = {
    tally: new AnswerTally(job.classes),
    shares: job.labels.length > 0 ? new ShareTally(job.classes) : undefined,
    truncated: 0,
    unsure: 0,
    learnt: 0,
    missing: 0,
    damaged: 0,
  };
  const prompts = hashValue(fit.prompts);
  for (const chunk of job.chunks) {
    const { measured, shards, damaged, missing } = await readPiece(run, pin, { ...chunk, prompts });
    for (const key of damaged) await setAside(run.store, key);
    found.damaged += damaged.length;
    found.missing += missing;
    if (found.missing > 0) continue;
    found.first ??= { measured, shards };
    const { answers, unsure, probabilities } = answered(measured, fit, job.minConfidence);
    const { grid, sample } = await withGolds(run, chunk, measured);
    sample.rows.forEach((row, index) => {
      const [answer, isLearnt] = [answers[index], row.gold !== undefined && wasSeen(row)];
      const own = probabilities.subarray(index * grid.labels, (index + 1) * grid.labels);
      found.tally.add(row, answer, own[answer], isLearnt, unsure[index]);
      const taught = heldOut.size > 0 ? heldOut.get(shownKey(row)) : undefined;
      // A label of another file counts once, however often its text comes here.
      if (taught && row.gold === undefined) heldOut.delete(shownKey(row));
      found.shares?.add(taught?.probabilities ?? own, answer, row.gold ?? taught?.gold);
      found.unsure += Number(unsure[index]);
      found.learnt += Number(isLearnt);
      found.truncated += grid.inputTruncated[index * grid.prompts];
    });
  }
  return found;
}

/** The rows of `--train`, by their texts, each with what a fit that didn't see its label made of it. */
async function heldOutRows({ store }: Run, job: Job, fit: PredictionFit) {
  const heldOut = ('ensemble' in fit && fit.ensemble.heldOut) || [];
  const { rows } = await store.getBlob<Sample>(job.sample);
  const known = rows.filter(({ gold }) => gold !== undefined);
  return new Map(
    heldOut.map((probabilities, at) => [shownKey(known[at]), { probabilities, gold: known[at].gold }]),
  );
}
