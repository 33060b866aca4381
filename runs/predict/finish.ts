import { hasClasses } from '../../lib/prompts/cell-prompt.js';
import type { PredictionFit } from '../../lib/selection/prediction-fit.js';
import { describeLimit } from '../../lib/scoring/cuts.js';
import { roundingWarnings } from '../../lib/scoring/rounding.js';
import type { Labelling } from '../../lib/summary/labelling.js';
import { summarise } from '../../lib/summary/summarise.js';
import type { RunFacts } from '../../lib/summary/summary.js';
import { count, percent } from '../../lib/wording.js';
import type { Run } from '../catalog/run.js';
import { missingResult, publish, runFacts, type ScoringOutcome } from '../results/publish.js';
import { ONLY_RESULT } from '../spec/spec.js';
import { storedFit } from './answers.js';
import { countCells, neededCells } from './count-cells.js';
import { jobOf, type Job } from './job.js';
import { tallyChunks, type Tallied } from './tally.js';

/** Below this, the fit has been little better than a guess on the tasks that we measured. */
const WEAK_AGREEMENT = 0.3;
const ENOUGH_LABELS = 10;

/**
 * Counts a run's answers, a chunk at a time, and writes its summary, report and last status.
 * It sets damaged shards aside. Where any are damaged or gone it writes nothing, so that they can be computed again.
 */
export async function finishPrediction(
  run: Run,
  { computed, failures, final }: ScoringOutcome,
): Promise<{ damaged: number }> {
  const [[pin], job] = await Promise.all([run.pins(), jobOf(run)]);
  const fit = pin && failures.length === 0 ? await storedFit(run, pin) : undefined;
  const found = pin && fit && (await tallyChunks(run, job, pin, fit));
  // An earlier attempt at this may have set a shard aside.
  if (found?.missing && !final) return { damaged: Math.max(found.damaged, 1) };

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

function labellingOf(
  run: Run,
  job: Job,
  fit: PredictionFit,
  { tally, shares, first, truncated, unsure, learnt }: Tallied,
): Labelling {
  const { calibration } = run.kind;
  const { labelled } = job.rows;
  const answers = tally.result();
  const ensemble = 'ensemble' in fit ? fit.ensemble : undefined;
  const crowded = answers.counts.find(({ rows }) => labelled >= 10 && rows >= 0.8 * labelled);
  const rounding = first?.measured.grid.rounding;
  const { accuracy = 0, evaluation } = answers;
  const agreement = ensemble?.agreement;
  const isWeak = agreement !== undefined && agreement < WEAK_AGREEMENT;
  const isPoor = evaluation !== undefined && accuracy < evaluation.commonest.accuracy;
  const canLearn = job.labels.length > 0 && (isWeak || isPoor);
  const warnings = [
    ...roundingWarnings(rounding),
    ...job.warnings,
    ...(ensemble?.warnings ?? []),
    truncated > 0 &&
      first &&
      `${count(truncated)} of ${count(labelled)} inputs were cut to ${describeLimit(first.measured.frame)}.`,
    isWeak &&
      `The prompts agree only weakly (${percent(Math.max(0, agreement))}%), so the model may be unable to do this task. Check some answers, and try a larger model, plainer label words, or --train.`,
    isPoor &&
      `The answers are worse than always giving "${evaluation.commonest.label}".${canLearn ? ' Learn from some labels with --train.' : ''}`,
    'isUnequal' in fit &&
      fit.isUnequal &&
      "The classes look unequal, and CBM would take the commonest for the prompt's bias. So that was judged from inputs that say nothing.",
    shares?.isSelective &&
      'The labelled rows are unlike the others, and so no random draw. The shares only count the answers, and have no intervals.',
    learnt > 0 &&
      !answers.evaluation &&
      'Every labelled row was learnt from, so none is left to measure the accuracy on.',
    crowded &&
      first?.measured.prompts.every((prompt) => hasClasses(first.measured.kind, prompt)) &&
      !ensemble &&
      calibration !== 'cbm' &&
      !job.priors &&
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
      agreement,
    },
    rows: { ...job.rows, labelled: labelled - unsure, ...(unsure > 0 && { unsure }) },
    ...answers,
    shares: shares?.result(),
    toLabel: canLearn ? ((evaluation?.rows ?? 0) >= ENOUGH_LABELS ? [] : tally.toLabel) : undefined,
    rounding,
    warnings,
  };
}
