import { notDefined } from '../../analysis/correlation.js';
import { scoresCompare, type Correlations } from '../../analysis/results.js';
import type { Summary, TaskResult } from '../../summary/summary.js';

/** The part of a run that compares prompts: no result of one prompt, and nothing that rests on unlike scores. */
export function acrossPrompts(summary: Summary): Summary {
  const results = summary.results.filter(({ prompts }) => prompts.length > 1).map(withoutUnlikeScores);
  const modelWins = summary.modelWins?.filter(({ prompts }) => prompts > 1);
  return { ...summary, results, modelWins };
}

function withoutUnlikeScores(result: TaskResult): TaskResult {
  if (scoresCompare(result)) return result;
  const none = notDefined('the prompts differ in their answers, so their scores don’t compare');
  const blanked = (all: Correlations): Correlations => ({ ...all, score: { pearson: none, spearman: none } });
  const { correlations, correlationsAtFixedLength, withoutNoisy, spell } = result;
  return {
    ...result,
    correlations: blanked(correlations),
    correlationsAtFixedLength: blanked(correlationsAtFixedLength),
    withoutNoisy: withoutNoisy && { ...withoutNoisy, correlations: blanked(withoutNoisy.correlations) },
    spell: { ...spell, score: null },
  };
}
