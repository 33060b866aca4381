import type { AnsweredRows } from '../../lib/comparison/compare-files.js';
import { leakKeys, shownKey, type Sample, type SampleRow } from '../../lib/datasets/sample.js';
import { unlessInputError } from '../../lib/errors.js';
import type { Run } from '../catalog/run.js';
import { answeredChunks, withGolds } from './answers.js';
import { chunksOf } from './chunks.js';
import { goldReader } from './golds.js';
import { jobOf, learntEarlier, type Job } from './job.js';

/** The rows of a completed run, a chunk at a time, with the answers that its file has. */
export async function* answeredRows(run: Run): AsyncGenerator<AnsweredRows> {
  const job = await jobOf(run);
  const { classes, labels } = job;
  const isLearnt = await learntRows(run, job);
  const inFile = run.spec.prediction?.job ? undefined : await goldsInFile(run, job).catch(unlessInputError);
  for await (const { chunk, answers, unsure, ...own } of answeredChunks(run)) {
    const measured = await withGolds(run, chunk, own.measured);
    if (inFile) {
      const rows = measured.sample.rows.map((row) => ({ ...row, gold: inFile.get(shownKey(row))?.shift() }));
      measured.sample = { ...measured.sample, rows };
    }
    yield { measured, classes, labels, answers, unsure, learnt: measured.sample.rows.map(isLearnt) };
  }
}

/** Gives a function that says whether the fit or the shots have seen a row's label. */
export async function learntRows(run: Run, job: Job): Promise<(row: SampleRow) => boolean> {
  const { rows, demonstrations = [] } = await run.store.getBlob<Sample>(job.sample);
  const learnt = new Set(
    [
      ...rows.filter(({ gold }) => gold !== undefined),
      ...demonstrations,
      ...(await learntEarlier(run, job)),
    ].flatMap(leakKeys),
  );
  return (row) => learnt.size > 0 && leakKeys(row).some((key) => learnt.has(key));
}

/** A run without a job stored no gold answers. Its input has them, for as long as that is there. */
async function goldsInFile(run: Run, { labels }: Job): Promise<Map<string, (number | undefined)[]>> {
  const found = new Map<string, (number | undefined)[]>();
  const data = (await run.read('files'))?.data;
  if (!data) return found;
  const goldsOf = await goldReader(data, labels);
  for await (const chunk of chunksOf(data, labels.length)) {
    goldsOf(chunk).forEach((gold, index) => {
      const key = shownKey(chunk.rows[index]);
      if (!found.has(key)) found.set(key, []);
      found.get(key)?.push(gold === 'unknown' ? undefined : gold);
    });
  }
  return found;
}
