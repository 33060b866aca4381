import { analyseTask } from '../analysis/analyse-task.js';
import { modelWins, seedSpreads } from '../analysis/benchmark.js';
import type { MeasuredTask } from '../analysis/measured-task.js';
import { languageOverlaps, modelOverlaps } from '../analysis/overlap.js';
import { describeResult, hasPerplexity, type AnalysedTask, type ResultName } from '../analysis/results.js';
import { spellAverages } from '../analysis/spell.js';
import { SIGNIFICANCE } from '../analysis/statistics.js';
import { compareSelectors } from '../selection/compare-selectors.js';
import type { RunFacts, Summary, TaskResult } from './summary.js';

/** What a summary keeps of one grid. */
export interface TaskSummary extends AnalysedTask {
  result: Omit<TaskResult, 'bonferroni'>;
}

export function summariseTask(measured: MeasuredTask): TaskSummary {
  const { result, gainDraws } = analyseTask(measured);
  return { result: { ...result, selectors: compareSelectors(measured) }, gainDraws };
}

/** Joins the finished results, given in any order, and adds the analyses that span several of them. */
export function summarise(facts: RunFacts, tasks: TaskSummary[]): Summary {
  const indexOf = ({ result }: TaskSummary) =>
    facts.planned.findIndex((name) => describeResult(name) === describeResult(result));
  const ordered = tasks.toSorted((a, b) => indexOf(a) - indexOf(b));
  const results = ordered.map(({ result }) => ({
    ...result,
    bonferroni: hasPerplexity(result) ? bonferroniThreshold(facts, result) : null,
  }));
  return {
    formatVersion: 1,
    run: facts.run,
    name: facts.name,
    createdAt: facts.createdAt,
    state: facts.state,
    cells: facts.cells,
    missing: facts.missing,
    results,
    spellAverages: spellAverages(ordered),
    languageOverlaps: languageOverlaps(results),
    modelOverlaps: modelOverlaps(results),
    seedSpreads: seedSpreads(results),
    modelWins: modelWins(results),
  };
}

/** A model's family is its tasks other than translation, or one translation task's languages, finished or not. */
function bonferroniThreshold(
  { planned, familySize }: RunFacts,
  { model, task, language }: ResultName,
): number {
  const family = planned.filter(
    (other) => other.model === model && (language ? other.language && other.task === task : !other.language),
  );
  return SIGNIFICANCE / (familySize ?? family.length);
}
