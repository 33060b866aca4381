import { taskName } from '../../analysis/results.js';
import { withoutEarlierCheckpoints } from '../../analysis/training.js';
import { distinct } from '../../lists.js';
import type { Summary, TaskResult } from '../../summary/summary.js';
import { counted, listed } from '../../wording.js';
import { acrossPrompts } from '../content/across-prompts.js';
import { benchmarkClaim } from '../content/benchmark-finding.js';
import { hypothesisClaim, whyUntested } from '../content/hypothesis-finding.js';
import { isPapersTask } from '../paper/numbers.js';
import { noPerplexityNote } from '../tables/correlations.js';

export interface Finding {
  /** A sentence or two. */
  headline: string;
  details: string[];
}

const MOST_NAMED = 4;

/**
 * Whether a run asks how good its models are, and not the paper's question. It does so where there is no correlation
 * to test, and where it sets several models on benchmarks: tasks with options or whole templates.
 */
export function isBenchmark({ results }: Summary): boolean {
  const isBenchmarkTask = (result: TaskResult): boolean =>
    result.prompts.length === 1 ||
    (!isPapersTask(result) &&
      result.kind !== 'word' &&
      (result.kind !== 'classification' || result.prompts.some(({ template }) => template)));
  if (results.every(({ labelledExamples }) => labelledExamples === 0)) return false;
  if (results.every(({ test }) => !test))
    return results.some(({ kind, prompts }) => kind !== 'word' || prompts.length === 1);
  return distinct(results.map(({ model }) => model)).length > 1 && results.every(isBenchmarkTask);
}

/** The run's outcome in words. Each claim rests on one test that the set-up decides, and never on whichever came out best. */
export function findingOf(summary: Summary): Finding {
  const { missing, results } = summary;
  const pools = acrossPrompts(summary);
  const [hypothesis, benchmark] = [hypothesisClaim(pools), benchmarkClaim(summary)];
  const first = (isBenchmark(summary) ? benchmark : undefined) ?? hypothesis;
  const claim = first?.claim ?? (results.length > 0 ? whyUntested(results) : 'there is nothing to report');
  const hasOtherAnswer = results.some((result) => !isPapersTask(result) && result.kind !== 'word');
  const second = first === benchmark ? hypothesis : hasOtherAnswer ? benchmark : undefined;
  const finished = `${results.length} of ${counted(results.length + missing.length, 'result')} finished`;
  return {
    headline:
      missing.length > 0 || summary.state === 'failed'
        ? `This run is incomplete (${finished}): ${claim}.`
        : sentence(claim),
    details: [
      ...(first?.details ?? []),
      ...(second ? [sentence(second.claim)] : []),
      ...(second && second === hypothesis ? second.details : []),
      ...noPerplexityNote(pools.results),
      ...collapseLine(withoutEarlierCheckpoints(results).filter(({ collapsed }) => collapsed)),
    ],
  };
}

function sentence(claim: string): string {
  return `${claim[0].toUpperCase()}${claim.slice(1)}.`;
}

/** Only the prompts whose answers are classes can collapse. */
function collapseLine(collapsed: TaskResult[]): string[] {
  if (collapsed.length === 0) return [];
  const names = distinct(
    collapsed.map((result) => {
      const classed = result.prompts.filter(({ predictions }) => predictions).length;
      const which =
        classed < result.prompts.length
          ? ` (only the ${classed} of its ${result.prompts.length} prompts that score letters)`
          : '';
      return taskName(result) + which;
    }),
  );
  const tasks = names.length > 2 * MOST_NAMED ? counted(names.length, 'task') : listed(names);
  const models = distinct(collapsed.map(({ model }) => model));
  const who = models.length === 1 ? `with ${models[0]}` : `in ${collapsed.length} results`;
  return [`Predictions collapse onto one class ${who}: on ${tasks}.`];
}
