import { analyseTask } from '../analysis/analyse-task.js';
import { modelWins, seedSpreads } from '../analysis/benchmark.js';
import { effectsOf } from '../analysis/effects.js';
import { evidenceOf, type Evidence } from '../analysis/evidence.js';
import { testHypothesis } from '../analysis/hypothesis.js';
import { cellValues, type MeasuredTask } from '../analysis/measured-task.js';
import { languageOverlaps, modelOverlaps } from '../analysis/overlap.js';
import { describeResult, hasPerplexity, type AnalysedTask, type ResultName } from '../analysis/results.js';
import { spellAverages } from '../analysis/spell.js';
import { SIGNIFICANCE } from '../analysis/statistics.js';
import { groupResults, suiteResults } from '../analysis/suite.js';
import { withoutEarlierCheckpoints } from '../analysis/training.js';
import { distinct } from '../lists.js';
import { compareSelectors } from '../selection/compare-selectors.js';
import type { RunFacts, Summary, TaskResult } from './summary.js';

/** What a summary keeps of one grid. */
export interface TaskSummary extends AnalysedTask {
  result: Omit<TaskResult, 'bonferroni'>;
  evidence?: Evidence;
}

export function summariseTask(measured: MeasuredTask): TaskSummary {
  const { result, ...draws } = analyseTask(measured);
  const evidence = evidenceOf(result, () => cellValues(measured));
  return { result: { ...result, selectors: compareSelectors(measured) }, ...draws, evidence };
}

/** Joins the finished results, given in any order, and adds the analyses that span several of them. */
export function summarise(facts: RunFacts, tasks: TaskSummary[]): Summary {
  const indexOf = ({ result }: TaskSummary) =>
    facts.planned.findIndex((name) => describeResult(name) === describeResult(result));
  const ordered = tasks.toSorted((a, b) => indexOf(a) - indexOf(b));
  const tested = ordered.flatMap(({ result, evidence }) => (evidence ? [{ result, evidence }] : []));
  const models = testedModels(facts, tasks);
  const results = ordered.map(({ result, evidence }) => ({
    ...result,
    bonferroni: hasPerplexity(result) ? bonferroniThreshold(facts, result) : null,
    test: evidence ? testHypothesis(result, evidence, bonferroniThreshold(facts, result) / models) : null,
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
    effects: effectsOf(tested),
    spellAverages: spellAverages(ordered),
    languageOverlaps: languageOverlaps(results),
    modelOverlaps: modelOverlaps(results),
    seedSpreads: seedSpreads(results),
    modelWins: modelWins(results),
    groups: groupResults(facts.groups ?? [], ordered),
    suite: suiteResults(facts.groups ?? [], ordered, facts.missing),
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

/** The models that share the test's 5%, finished or not. A training counts once. */
function testedModels({ planned }: RunFacts, tasks: TaskSummary[]): number {
  const results = tasks.map(({ result }) => result);
  const count = (names: ResultName[]): number => distinct(names.map(({ model }) => model)).length;
  return count(planned) - count(results) + count(withoutEarlierCheckpoints(results.filter(hasPerplexity)));
}
