import type { Pin } from '../../lib/backends/backend.js';
import { hashValue } from '../../lib/hash.js';
import { isPresent } from '../../lib/lists.js';
import type { WantedCells } from '../../lib/store/cell-index.js';
import type { Needs, Run } from '../catalog/run.js';
import { jobOf } from './job.js';
import { contentFreeOf, pieceCells } from './pieces.js';

/** The file's chunks and the fit's sample, under every prompt that the run may use. */
export async function needsOf(run: Run): Promise<Needs> {
  const [job, fit] = await Promise.all([jobOf(run), run.read('fit')]);
  const [task] = run.spec.tasks;
  const ofChunks = job.chunks.flatMap(({ sample, golds }) => [sample, golds]);
  return {
    blobs: [
      run.spec.prediction?.job,
      job.sample,
      job.trial,
      job.learntEarlier,
      fit && hashValue(fit.prompts),
      ...ofChunks,
    ].filter(isPresent),

    async *cells(pin: Pin): AsyncGenerator<WantedCells> {
      const { prompts } = task;
      for (const chunk of job.chunks) yield pieceCells(run.store, task, { ...chunk, prompts }, pin);
      const sample = { sample: job.sample, prompts, contentFree: true } as const;
      const cells = await pieceCells(run.store, task, sample, pin);
      yield* [
        cells,
        contentFreeOf(sample, cells),
        contentFreeOf({ ...sample, contentFree: 'neutral' }, cells),
      ];
    },
  };
}
