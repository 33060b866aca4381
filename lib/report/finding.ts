import type { Correlation, Measure, Summary, TaskResult } from '../analysis/summary.js';
import { taskName } from './names.js';
import { counted, fixed, percent, pText, signed } from './numbers.js';

export interface Finding {
  /** One sentence. */
  headline: string;
  details: string[];
}

/**
 * The run's outcome in words. It always rests on one test, Spearman against score at the Bonferroni threshold,
 * and never on whichever test came out best.
 */
export function findingOf(summary: Summary): Finding {
  const { results, missing } = summary;
  const tested = testedOn(results, 'score');
  // Translation's languages share one pool and would outvote the other tasks.
  const others = tested.filter((result) => !result.language);
  const main = others.length > 0 ? others : tested;
  const translations = others.length > 0 ? tested.filter((result) => result.language) : [];
  const accuracies = testedOn(results, 'accuracy');
  const untested = results.length - tested.length;
  const warned = results.filter((result) => result.warnings.length > 0).length;

  const claim = main.length > 0 ? claimAbout(main) : whyUntested(results);
  const incomplete = missing.length > 0 || summary.state === 'failed';
  const finished = `${results.length} of ${counted(results.length + missing.length, 'result')} finished`;
  return {
    headline: incomplete
      ? `This run is incomplete (${finished}): ${claim}.`
      : `${claim[0].toUpperCase()}${claim.slice(1)}.`,
    details: [
      main.length > 0 &&
        'This is by Spearman’s correlation with the right label’s score, after Bonferroni correction.',
      accuracies.length > 0 && `By accuracy, they did ${tally(accuracies, 'accuracy')}.`,
      translations.length > 0 && `In translation, they did ${tally(translations, 'score')}.`,
      tested.length > 0 && untested > 0 && `${counted(untested, 'more result')} had no correlation to test.`,
      ...summary.spellAverages.map(({ model, tasks, gainOverSeeds: { value, interval } }) => {
        const range = interval
          ? `, 95% interval ${interval.map((end) => signed(percent(end))).join(' to ')}`
          : '';
        return (
          `On ${model}, taking the three prompts of lowest perplexity instead of the seeds changed accuracy by ` +
          `${signed(percent(value))} points (${counted(tasks.length, 'task')}${range}).`
        );
      }),
      warned > 0 && `${counted(warned, 'result')} ${warned === 1 ? 'has' : 'have'} warnings.`,
    ].filter((detail) => detail !== false),
  };
}

function claimAbout(results: TaskResult[]): string {
  if (results.length > 1) return `prompts of lower perplexity did ${tally(results, 'score')}`;
  const [result] = results;
  const { r, p } = result.correlations.score.spearman as Extract<Correlation, { r: number }>;
  const outcome = ['significantly better', 'neither significantly better nor worse', 'significantly worse'][
    direction(result, 'score') + 1
  ];
  return `prompts of lower perplexity did ${outcome} on ${taskName(result)} with ${result.model} (Spearman ${fixed(r, 2)}, p = ${pText(p)})`;
}

function whyUntested(results: TaskResult[]): string {
  const correlation = results.at(0)?.correlations.score.spearman;
  return correlation?.r === null
    ? `prompts are ranked by perplexity, but its link with performance could not be tested (${correlation.reason})`
    : 'there is nothing to report';
}

function tally(results: TaskResult[], measure: Measure): string {
  const [better, worse] = [-1, 1].map(
    (sign) => results.filter((result) => direction(result, measure) === sign).length,
  );
  const all = counted(results.length, 'result');
  if (better + worse === 0)
    return `neither significantly better nor worse${results.length > 1 ? ` in any of ${all}` : ''}`;
  return `significantly better in ${better || 'none'} of ${all}, and worse in ${worse || 'none'}`;
}

function testedOn(results: TaskResult[], measure: Measure): TaskResult[] {
  return results.filter((result) => typeof result.correlations[measure]?.spearman.r === 'number');
}

/** The sign of a significant correlation, else 0. */
function direction(result: TaskResult, measure: Measure): number {
  const correlation = result.correlations[measure]?.spearman;
  return correlation?.r && correlation.p < result.bonferroni ? Math.sign(correlation.r) : 0;
}
