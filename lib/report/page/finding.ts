import {
  hasPerplexity,
  scoresCompare,
  taskName,
  type Correlation,
  type SpellAverage,
} from '../../analysis/results.js';
import { withoutEarlierCheckpoints } from '../../analysis/training.js';
import type { Summary, TaskResult } from '../../summary/summary.js';
import { counted, fixed, percent, pText, signed } from '../../wording.js';
import { noPerplexityNote } from '../tables/correlations.js';

export interface Finding {
  /** One sentence. */
  headline: string;
  details: string[];
}

/** A correlation that is defined, and its sign where it passes the Bonferroni threshold, else 0. */
interface Test {
  result: TaskResult;
  r: number;
  p: number;
  direction: number;
}

const MEASURES = {
  score: { name: 'the right label’s score', better: 'a higher log-probability for the right label' },
  accuracy: { name: 'accuracy where a task has one', better: 'a higher accuracy' },
};
const OUTCOMES = ['significantly better', 'neither significantly better nor worse', 'significantly worse'];

/**
 * The run's outcome in words. The headline rests on one test that the prompts alone decide, and never on whichever
 * came out best: Spearman at the Bonferroni threshold, against score, or against accuracy where scores don't compare.
 */
export function findingOf(summary: Summary): Finding {
  const { missing } = summary;
  const results = summary.results.filter(hasPerplexity);
  const measure = results.every(scoresCompare) ? 'score' : 'accuracy';
  // A word task has no accuracy.
  const spearmanIn = (all: TaskResult['correlations']) => (all[measure] ?? all.score).spearman;
  const tested = tests(results, ({ correlations }) => spearmanIn(correlations));
  // Translation's languages share one pool and would outvote the other tasks.
  const others = tested.filter(({ result }) => !result.language);
  const main = others.length > 0 ? others : tested;
  const otherViews = {
    'By accuracy':
      measure === 'score' ? tests(results, ({ correlations }) => correlations.accuracy?.spearman) : [],
    'With prompt length held fixed': tests(
      main.map(({ result }) => result),
      ({ correlationsAtFixedLength }) => spearmanIn(correlationsAtFixedLength),
    ),
    'In translation': tested.filter((test) => !main.includes(test)),
  };
  const untested = results.length - tested.length;
  const trained = withoutEarlierCheckpoints(results).map(({ model }) => model);
  const collapsed = summary.results.filter((result) => result.collapsed).length;

  const claim = main.length > 0 ? claimAbout(main) : whyUntested(summary.results, spearmanIn);
  const done = summary.results.length;
  const finished = `${done} of ${counted(done + missing.length, 'result')} finished`;
  return {
    headline:
      missing.length > 0 || summary.state === 'failed'
        ? `This run is incomplete (${finished}): ${claim}.`
        : `${claim[0].toUpperCase()}${claim.slice(1)}.`,
    details: [
      main.length > 1 &&
        `A result is one model on one task. The test is Spearman’s, against ${MEASURES[measure].name}, with Bonferroni’s correction.`,
      main.length === 1 && `Better means ${MEASURES[measure].better}.`,
      ...Object.entries(otherViews).map(
        ([view, own]) => own.length > 0 && `${view}, they did ${tally(own)}.`,
      ),
      main.length > 0 && untested > 0 && `${counted(untested, 'more result')} had no correlation to test.`,
      ...noPerplexityNote(summary.results),
      ...summary.spellAverages.filter(({ model }) => trained.includes(model)).map(spellSentence),
      collapsed > 0 && `In ${counted(collapsed, 'result')}, the predictions collapse onto one class.`,
    ].filter((detail) => detail !== false),
  };
}

function tests(results: TaskResult[], pick: (result: TaskResult) => Correlation | undefined): Test[] {
  return results.flatMap((result) => {
    const correlation = pick(result);
    if (!correlation || correlation.r === null) return [];
    const { r, p } = correlation;
    return [{ result, r, p, direction: p < (result.bonferroni ?? 0) ? Math.sign(r) : 0 }];
  });
}

function claimAbout(all: Test[]): string {
  const [{ result, r, p }] = all;
  const which = ` on ${taskName(result)} with ${result.model} (Spearman ${fixed(r, 2)}, p = ${pText(p)})`;
  return `prompts of lower perplexity did ${tally(all)}${all.length === 1 ? which : ''}`;
}

function tally(all: Test[]): string {
  if (all.length === 1) return OUTCOMES[all[0].direction + 1];
  const [better, worse] = [-1, 1].map((sign) => all.filter(({ direction }) => direction === sign).length);
  if (better + worse === 0) return `${OUTCOMES[1]} in any of ${all.length} results`;
  return `${OUTCOMES[0]} in ${better || 'none'} of ${all.length} results, and worse in ${worse || 'none'}`;
}

function whyUntested(
  results: TaskResult[],
  pick: (correlations: TaskResult['correlations']) => Correlation,
): string {
  if (results.length === 0) return 'there is nothing to report';
  const ranked = results.find(hasPerplexity);
  const correlation = ranked && pick(ranked.correlations);
  return correlation?.r === null
    ? `prompts are ranked by perplexity, but its link with performance could not be tested (${correlation.reason})`
    : 'the prompts were scored, but there is no perplexity to set against their performance';
}

function spellSentence({ model, tasks, gainOverSeeds: { value, interval } }: SpellAverage): string {
  const points = (fraction: number) => signed(percent(fraction));
  const range = interval ? `, 95% interval ${interval.map(points).join(' to ')}` : '';
  return `On ${model}, SPELL’s choice against the seeds: ${points(value)} accuracy points (${counted(tasks.length, 'task')}${range}).`;
}
