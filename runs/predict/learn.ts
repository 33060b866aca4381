import type { MeasuredTask } from '../../lib/analysis/measured-task.js';
import type { Pin } from '../../lib/backends/backend.js';
import type { Prompt } from '../../lib/config/types.js';
import { choosePrompts } from '../../lib/ensemble/choose-prompts.js';
import { fitEnsemble } from '../../lib/ensemble/fit-ensemble.js';
import { hashValue } from '../../lib/hash.js';
import { usesContentFree } from '../../lib/selection/choices.js';
import {
  fitCalibration,
  fitSoundCbm,
  forShares,
  type PredictionFit,
} from '../../lib/selection/prediction-fit.js';
import { setAside } from '../../lib/store/shards.js';
import type { Run } from '../catalog/run.js';
import { scorerOf } from '../spec/cells.js';
import { storedFit } from './answers.js';
import { scoresSample, type Job } from './job.js';
import { readPiece, type Piece } from './pieces.js';

/** The fit, or else what must be scored before it can be learnt. */
export type Learning = { fit: PredictionFit } | { wanted: Piece[] };

/** Learns as far as the stored cells allow. The fit is stored once it is whole, and never learnt again. */
export async function learn(run: Run, job: Job, pin: Pin): Promise<Learning> {
  const stored = await storedFit(run, pin);
  if (stored) return { fit: stored };
  const learning = job.fit ? { fit: forShares(job.fit, job.priors) } : await learnFromSample(run, job, pin);
  if ('fit' in learning) await run.write('fit', { ...learning.fit, scorer: hashValue(scorerOf(pin)) });
  return learning;
}

async function learnFromSample(run: Run, job: Job, pin: Pin): Promise<Learning> {
  const { sample, trial, priors } = job;
  const { store, kind } = run;
  const wanted: Piece[] = [];
  const read = async (piece: Piece, isNeeded = true): Promise<MeasuredTask> => {
    const { measured, damaged, isWhole } = await readPiece(run, pin, piece);
    for (const key of damaged) await setAside(store, key);
    if (isNeeded && !isWhole) wanted.push(piece);
    return measured;
  };
  const knownIn = (measured: MeasuredTask) => measured.sample.rows.map(({ gold }) => gold);

  let [{ prompts }] = run.spec.tasks;
  if (trial) {
    const tried = await read({ sample: trial, prompts });
    if (wanted.length > 0) return { wanted };
    prompts = await store.putBlob(
      choosePrompts(tried.grid, knownIn(tried)).map((kept) => tried.prompts[kept]),
    );
  }
  const measured = await read({ sample, prompts }, scoresSample(job, kind.calibration));
  const mixes = trial !== undefined || (kind.calibration === 'cbm' && measured.kind === 'classification');
  const { contentFree } =
    mixes || usesContentFree(kind.calibration)
      ? await read({ sample, prompts, contentFree: mixes ? 'neutral' : true })
      : {};
  if (wanted.length > 0) return { wanted };
  const kept = await store.getBlob<Prompt[]>(prompts);
  const { grid } = measured;
  if (trial)
    return { fit: { prompts: kept, ensemble: fitEnsemble(grid, knownIn(measured), contentFree, priors) } };
  if (mixes && contentFree) return { fit: fitSoundCbm(grid, contentFree, kept, priors) };
  return { fit: forShares(fitCalibration({ grid, contentFree }, kept, kind.calibration), priors) };
}
