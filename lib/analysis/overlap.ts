import { combinations, mean } from 'simple-statistics';
import { hasAccuracy } from '../config/types.js';
import { distinct, groupBy, highest, isPresent, lowest } from '../lists.js';
import {
  hasPerplexity,
  type LanguageOverlap,
  type Measure,
  type ModelOverlap,
  type TaskAnalysis,
} from './results.js';
import { meanOfPresent } from './statistics.js';

const BEST = 10;

/** Two results of one pool. */
type TwoResults = TaskAnalysis[];

export function languageOverlaps(results: TaskAnalysis[]): LanguageOverlap[] {
  const translations = results.filter((result) => result.language && hasChoice(result));
  return groupBy(translations, (result) => [result.model, result.task, result.seed])
    .filter((languages) => languages.length > 1)
    .map((languages) => {
      const { byMeasure, ...overlap } = averageOverlap(combinations(languages, 2), 'score');
      return {
        model: languages[0].model,
        task: languages[0].task,
        languages: languages.map((result) => result.language).filter(isPresent),
        ...overlap,
        byScore: byMeasure,
      };
    });
}

export function modelOverlaps(results: TaskAnalysis[]): ModelOverlap[] {
  const classifications = results.filter((result) => hasAccuracy(result.kind) && hasChoice(result));
  const models = groupBy(classifications, (result) => result.model);
  return combinations(models, 2).flatMap(([first, second]): ModelOverlap[] => {
    const pairs = groupBy([...first, ...second], (result) => [result.task, result.seed]).filter(
      (pair) => pair.length === 2,
    );
    if (pairs.length === 0) return [];
    const { byMeasure, ...overlap } = averageOverlap(pairs, 'accuracy');
    const tasks = distinct(pairs.map(([result]) => result.task));
    return [{ models: [first[0].model, second[0].model], tasks, ...overlap, byAccuracy: byMeasure }];
  });
}

/** A pool of ten or fewer overlaps with itself entirely, which says nothing. */
function hasChoice(result: TaskAnalysis): boolean {
  return result.prompts.length > BEST;
}

function averageOverlap(pairs: TwoResults[], measure: Measure) {
  const labelled = pairs.filter((pair) => pair.every((result) => result.labelledExamples > 0));
  return {
    byPerplexity: pairs.flat().every(hasPerplexity)
      ? mean(pairs.map((pair) => sharedBest(pair, 'perplexity')))
      : null,
    byMeasure: meanOfPresent(labelled.map((pair) => sharedBest(pair, measure))),
    byChance: mean(pairs.map(([result]) => (BEST * BEST) / result.prompts.length)),
  };
}

function sharedBest(pair: TwoResults, by: Measure | 'perplexity'): number {
  const [first, second] = pair.map(({ prompts }) => {
    const values = prompts.map((prompt) => prompt[by]).filter(isPresent);
    return (by === 'perplexity' ? lowest : highest)(values, BEST);
  });
  return first.filter((prompt) => second.includes(prompt)).length;
}
