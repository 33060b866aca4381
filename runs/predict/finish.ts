import type { MeasuredTask } from '../../lib/analysis/measured-task.js';
import type { Pin } from '../../lib/backends/backend.js';
import { hashValue } from '../../lib/hash.js';
import { hasClasses } from '../../lib/prompts/cell-prompt.js';
import type { PredictionFit } from '../../lib/selection/prediction-fit.js';
import { describeLimit } from '../../lib/scoring/cuts.js';
import { roundingWarnings } from '../../lib/scoring/rounding.js';
import { setAside } from '../../lib/store/shards.js';
import { AnswerTally, type Labelling } from '../../lib/summary/labelling.js';
import { summarise } from '../../lib/summary/summarise.js';
import type { RunFacts } from '../../lib/summary/summary.js';
import { count } from '../../lib/wording.js';
import type { Run } from '../catalog/run.js';
import { missingResult, publish, runFacts, type ScoringOutcome } from '../results/publish.js';
import { ONLY_RESULT } from '../spec/spec.js';
import { learntRows } from './answered-rows.js';
import { answered, storedFit, withGolds } from './answers.js';
import { countCells, neededCells } from './count-cells.js';
import { jobOf, type Job } from './job.js';
import { readPiece } from './pieces.js';

/**
 * Counts a run's answers, a chunk at a time, and writes its summary, report and last status.
 * Where it finds damaged shards it sets them aside and writes nothing, so that they can be computed again.
 */
export async function finishPrediction(
  run: Run,
  { computed, failures, final }: ScoringOutcome,
): Promise<{ damaged: number }> {
  const [[pin], job] = await Promise.all([run.pins(), jobOf(run)]);
  const fit = pin && failures.length === 0 ? await storedFit(run, pin) : undefined;
  const found = pin && fit && (await tallyChunks(run, job, pin, fit));
  if (found?.damaged && !final) return { damaged: found.damaged };

  if (!fit || !found?.first || found.missing > 0) {
    const { total, missing } = await countCells(run);
    const lacking = missingResult(run.spec, ONLY_RESULT, found?.missing ?? missing, failures);
    await publish(run, summarise(factsOf(run, computed, total, [lacking]), []), { keys: [] }, failures);
    return { damaged: 0 };
  }
  const labelling = labellingOf(run, job, fit, found);
  const facts = factsOf(run, computed, await neededCells(run, job, fit.prompts.length), []);
  await publish(run, { ...summarise(facts, []), labelling }, { keys: found.first.shards }, failures);
  return { damaged: 0 };
}

/** Its total is the cells that it needs, which are not those of its task. */
function factsOf(run: Run, computed: number, total: number, missing: RunFacts['missing']): RunFacts {
  const facts = runFacts(run, computed, missing, total);
  return { ...facts, cells: { ...facts.cells, total } };
}

interface Tallied {
  tally: AnswerTally;
  first?: { measured: MeasuredTask; shards: string[] };
  truncated: number;
  /** Labelled rows that the fit or the shots have seen. */
  learnt: number;
  /** Cells. */
  missing: number;
  /** Shards. */
  damaged: number;
}

async function tallyChunks(run: Run, job: Job, pin: Pin, fit: PredictionFit): Promise<Tallied> {
  const wasSeen = await learntRows(run, job);
  const found: Tallied = {
    tally: new AnswerTally(job.classes),
    truncated: 0,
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
    const { answers, probabilities } = answered(measured, fit);
    const { grid, sample } = await withGolds(run, chunk, measured);
    sample.rows.forEach((row, index) => {
      const isLearnt = row.gold !== undefined && wasSeen(row);
      found.tally.add(row, answers[index], probabilities[index * grid.labels + answers[index]], isLearnt);
      found.learnt += Number(isLearnt);
      found.truncated += grid.inputTruncated[index * grid.prompts];
    });
  }
  return found;
}

function labellingOf(
  run: Run,
  job: Job,
  fit: PredictionFit,
  { tally, first, truncated, learnt }: Tallied,
): Labelling {
  const { calibration } = run.kind;
  const { labelled } = job.rows;
  const answers = tally.result();
  const ensemble = 'ensemble' in fit ? fit.ensemble : undefined;
  const crowded = answers.counts.find(({ rows }) => labelled >= 10 && rows >= 0.8 * labelled);
  const rounding = first?.measured.grid.rounding;
  const warnings = [
    ...roundingWarnings(rounding),
    ...job.warnings,
    ...(ensemble?.warnings ?? []),
    truncated > 0 &&
      first &&
      `${count(truncated)} of ${count(labelled)} inputs were cut to ${describeLimit(first.measured.frame)}.`,
    learnt > 0 &&
      !answers.evaluation &&
      'Every labelled row was learnt from, so none is left to measure the accuracy on.',
    crowded &&
      first?.measured.prompts.every((prompt) => hasClasses(first.measured.kind, prompt)) &&
      !ensemble &&
      calibration !== 'cbm' &&
      `Most rows got "${crowded.label}". If the classes are of similar size, try --calibrate cbm.`,
  ].filter((warning) => typeof warning === 'string');
  return {
    prompts: fit.prompts.map(({ text }) => text),
    calibration,
    fit: {
      method: ensemble ? 'ensemble' : 'prompts',
      rows: 'ensemble' in fit ? fit.ensemble.rows : fit.rows,
      labelledRows: ensemble?.knownRows ?? 0,
      run: job.learntBy,
    },
    rows: job.rows,
    ...answers,
    rounding,
    warnings,
  };
}
