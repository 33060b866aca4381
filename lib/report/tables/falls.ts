// A comparison's verdict in sentences, for the terminal, the dashboard and an alert.
import { describeResult } from '../../analysis/results.js';
import type {
  Check,
  Comparison,
  Difference,
  Judgement,
  PooledComparison,
  ResultComparison,
  Uncompared,
} from '../../comparison/comparison.js';
import { count, counted } from '../../wording.js';
import { FORMATS, type Format } from './columns.js';

export function describeMissing(missing: Uncompared): string {
  return `${describeResult(missing)} is not compared. ${missing.reason}`;
}

/** The verdict, with its limit. */
export function describeVerdict({ verdict, maxDrop, errorRate, results }: Comparison): string {
  const limit = `--max-drop ${maxDrop}`;
  const rate = errorRate === undefined ? '' : `, at --error-rate ${errorRate}`;
  const isExcused = results.some(({ checks }) => checks?.some(({ accuracyRose }) => accuracyRose));
  return {
    passed: isExcused
      ? `No regression: a score fell by more than ${limit}, but accuracy rose.`
      : `No regression: nothing fell by more than ${limit}.`,
    regression: `Regression, past ${limit}${rate}.`,
    inconclusive: `Inconclusive: chance may explain what fell past ${limit}${rate}.`,
    incomplete:
      "Incomplete: some of the base's results are not compared, so a regression can't be ruled out.",
    unlabelled: 'Not judged: without labels a change is neither better nor worse.',
  }[verdict];
}

/** A line for each regression, the largest first. Where there is none, one for each fall that is inconclusive. */
export function describeFalls({ verdict, results, pooled = [] }: Comparison): string[] {
  const isTold = (own: Judgement & { regression?: boolean }): boolean =>
    verdict === 'regression' ? (own.regression ?? own.verdict === verdict) : own.verdict === 'inconclusive';
  const told = results.filter(isTold);
  const sizeOf = (own: Judgement): number => Math.max(0, ...decisive(own).map(({ fall }) => fall));
  // A task that fell since the last night is below its best level too, which adds nothing.
  const isSaid = (own: ResultComparison): boolean =>
    told.some(
      (other) =>
        describeResult(other) === describeResult(own) && (!other.level || sizeOf(other) > sizeOf(own)),
    );
  const pools = pooled.filter(isTold);
  return [
    ...pools
      .filter((own) => !own.level || !pools.some(({ model, level }) => model === own.model && !level))
      .map(describePool),
    ...told
      .filter((own) => !own.level || !isSaid(own))
      .sort((a, b) => sizeOf(b) - sizeOf(a))
      .map(describeFall),
  ];
}

function decisive({ checks = [], verdict }: Judgement): Check[] {
  return checks.filter((check) => check.verdict === verdict);
}

function against({ model, baseModel, baseRun, level }: Omit<PooledComparison, 'tasks'>): string {
  if (level) return `, against its best level (${model === baseModel ? `in ${baseRun}` : baseModel})`;
  return model === baseModel ? '' : `, against ${baseModel}`;
}

function describePool(pool: PooledComparison): string {
  const falls = decisive(pool).map(({ measure, fall }) =>
    measure === 'accuracy'
      ? `accuracy fell by ${FORMATS.percent(fall)} points on average`
      : `the score fell by ${FORMATS.percent(fall)}% on average`,
  );
  return `${pool.model} on ${counted(pool.tasks, 'task')} together${against(pool)}: ${falls.join(', and ')}.${doubtOf(pool)}`;
}

function describeFall(result: ResultComparison): string {
  const { accuracy, score, judgedBy, checks = [], model, baseModel, revision, baseRevision } = result;
  const hasFallen = (measure: Check['measure']): boolean =>
    judgedBy === measure || checks.some((check) => check.measure === measure && check.verdict !== 'passed');
  const falls = [
    accuracy &&
      hasFallen('accuracy') &&
      `accuracy fell ${fromTo(accuracy, (value) => `${FORMATS.percent(value)}%`, FORMATS.points)}`,
    score &&
      hasFallen('score') &&
      `the score fell ${fromTo(score, FORMATS.twoDecimals, FORMATS.gain)}${shareOf(result, score)}`,
  ];
  const since =
    model === baseModel && revision !== baseRevision
      ? ` The base was revision ${baseRevision.slice(0, 10)}.`
      : '';
  return `${describeResult(result)}${against(result)}: ${falls.filter(Boolean).join(', and ')}.${since}${doubtOf(result)}`;
}

/** A score's fall as the limit reads it, where that is not just in nats. */
function shareOf({ kind, checks }: ResultComparison, { base, difference }: Difference): string {
  if (!checks) return '';
  if (kind === 'word')
    return `, which is ${FORMATS.percent(-Math.expm1(difference))}% of the word's probability`;
  return base < -1 ? `, which adds ${FORMATS.percent(difference / base)}% to the loss` : '';
}

function doubtOf(judgement: Judgement): string {
  const { verdict, examplesNeeded } = judgement;
  if (verdict !== 'inconclusive') return '';
  const doubt = decisive(judgement).every(({ accuracyRose }) => accuracyRose)
    ? 'Accuracy rose, though perhaps by chance'
    : 'Chance may explain it';
  return examplesNeeded
    ? ` ${doubt}: about ${count(examplesNeeded)} examples would settle it.`
    : ` ${doubt}: checkpoints differ as much in all their rows at once, so no number of examples would settle it.`;
}

function fromTo({ base, run, difference, interval }: Difference, level: Format, change: Format): string {
  const range = interval ? `, 95% interval ${interval.map(change).join(' to ')}` : '';
  return `from ${level(base)} to ${level(run)} (${change(difference)}${range})`;
}
