import type { MeasuredTask } from '../../lib/analysis/measured-task.js';
import type { Pin } from '../../lib/backends/backend.js';
import { ExplainedError } from '../../lib/errors.js';
import { hashValue } from '../../lib/hash.js';
import { likeliest } from '../../lib/scoring/grid.js';
import { usesContentFree } from '../../lib/selection/choices.js';
import {
  fitCalibration,
  fittedProbabilities,
  type PredictionFit,
} from '../../lib/selection/prediction-fit.js';
import { unlessDamaged } from '../../lib/store/store.js';
import { damagedRecord } from '../catalog/records.js';
import type { Run } from '../catalog/run.js';
import { scorerOf } from '../spec/cells.js';
import { jobOf, type Chunk, type Job } from './job.js';
import { readPiece } from './pieces.js';

/** A chunk with its answers. The file, the summary and the exports all take theirs from here. */
export interface Answered {
  /** Its rows have no gold answers: `withGolds` adds them. */
  measured: MeasuredTask;
  /** For each row, the index of its likeliest answer. */
  answers: number[];
  /** For each row, whether that answer is too unsure to be written. */
  unsure: boolean[];
  /** Answer l of row r is at `r * measured.grid.labels + l`. */
  probabilities: Float64Array;
}

export function answered(measured: MeasuredTask, fit: PredictionFit, minConfidence = 0): Answered {
  const probabilities = fittedProbabilities(fit, measured.grid);
  if (probabilities.some(Number.isNaN))
    throw new ExplainedError("The fit doesn't suit the prompts' scores. Run predict again, without --run.");
  const answers = measured.sample.rows.map((_, row) => likeliest(probabilities, row, measured.grid.labels));
  const unsure = answers.map(
    (answer, row) => probabilities[row * measured.grid.labels + answer] < minConfidence,
  );
  return { measured, answers, unsure, probabilities };
}

/** Undefined until it is learnt. A command that is repeated may find a newer revision of its model, and learns anew. */
export async function storedFit(run: Run, pin: Pin): Promise<PredictionFit | undefined> {
  const record = await run.read('fit').catch(unlessDamaged);
  if (!record) return undefined;
  const { scorer, ...fit } = record;
  return scorer === hashValue(scorerOf(pin)) ? fit : undefined;
}

/** The answers of a completed run, a chunk at a time. */
export async function* answeredChunks(run: Run): AsyncGenerator<Answered & { chunk: Chunk }> {
  const [[pin], job, shards] = await Promise.all([run.pins(), jobOf(run), run.read('shards')]);
  const fit = pin && ((await storedFit(run, pin)) ?? (await unstoredFit(run, job, pin)));
  if (!pin || !fit) throw damagedRecord(run.store, run.id, 'fit');
  const [prompts, preferred] = [hashValue(fit.prompts), new Set(shards?.keys)];
  for (const chunk of job.chunks) {
    const { measured, isWhole } = await readPiece(run, pin, { ...chunk, prompts }, preferred);
    if (!isWhole)
      throw new ExplainedError(`Shards are damaged or gone. ${run.command('resume')} computes them again.`);
    yield { ...answered(measured, fit, job.minConfidence), chunk };
  }
}

/** A run without a job stored no fit. Its file was calibrated on all its rows. */
async function unstoredFit(run: Run, { sample }: Job, pin: Pin): Promise<PredictionFit | undefined> {
  if (run.spec.prediction?.job) return undefined;
  const [{ calibration }, [{ prompts }]] = [run.kind, run.spec.tasks];
  const piece = { sample, prompts, contentFree: usesContentFree(calibration) || undefined };
  const { measured, isWhole, missing } = await readPiece(
    run,
    pin,
    piece,
    new Set((await run.read('shards'))?.keys),
  );
  return isWhole && missing === 0 ? fitCalibration(measured, measured.prompts, calibration) : undefined;
}

export async function withGolds({ store }: Run, chunk: Chunk, measured: MeasuredTask): Promise<MeasuredTask> {
  if (!chunk.golds) return measured;
  const golds = await store.getBlob<(number | null)[]>(chunk.golds);
  const rows = measured.sample.rows.map((row, index) => ({ ...row, gold: golds[index] ?? undefined }));
  return { ...measured, sample: { ...measured.sample, rows } };
}
