// The one rule by which `compare` and every night are judged. docs/verdicts.md explains it.
import { taskName, type Measure, type ResultName } from '../analysis/results.js';
import { groupBy, isPresent, sumOf } from '../lists.js';
import { chanceOf, examplesToSettle, mcNemar } from './chance.js';
import type { Check, ComparisonRules, Judgement, PooledComparison, ResultComparison } from './comparison.js';
import { pooled, type Evidence } from './evidence.js';

/** A fall of exactly the limit is within it, however the sums were rounded. */
const ROUNDING = 1e-9;
/** A rise in accuracy with less chance than this is taken as real. */
const CLEAR_RISE = 0.05;
const MEASURES: Measure[] = ['accuracy', 'score'];
const WORST_FIRST: Check['verdict'][] = ['regression', 'inconclusive', 'passed'];

/** What the rule needs to know of one result against one base. */
export interface Weighed extends ResultName, Pick<ResultComparison, 'baseModel' | 'baseRun' | 'level'> {
  /** None without labels. */
  evidence: Evidence[];
  /** It was picked from its model's tasks for having fallen, so it can't be pooled with them. */
  isPicked?: boolean;
}

export type Judged<T> = Omit<T, 'evidence' | 'isPicked'> &
  Judgement &
  Pick<ResultComparison, 'judgedBy' | 'regression'>;

export function isPastLimit(size: number, maxDrop: number): boolean {
  return size > maxDrop + ROUNDING;
}

export function worstOf(verdicts: (Check['verdict'] | undefined)[]): Check['verdict'] | undefined {
  return WORST_FIRST.find((verdict) => verdicts.includes(verdict));
}

/** Bonferroni's factors for one task's test and for a pool's. Where there are pools, they have half the error rate. */
export function factorsFor(tests: number, pools: number): { task: number; pool: number } {
  return { task: Math.max(1, tests) * (pools > 0 ? 2 : 1), pool: 2 * Math.max(1, pools) };
}

/** `rivals` counts the checkpoints that a schedule's best levels were picked from. They share half the error rate. */
export function judge<T extends Weighed>(
  all: T[],
  rules: ComparisonRules,
  rivals = 0,
): { results: Judged<T>[]; pooled: PooledComparison[] } {
  const groups = groupBy(all, ({ model, baseModel, baseRun, level }) => [
    model,
    baseModel,
    baseRun,
    level,
  ]).map((members) => ({ members, pools: poolsOf(members) }));
  const direct = groups.filter(({ members }) => !members[0].level);
  const factors = factorsFor(
    sumOf(direct, ({ members }) => sumOf(members, ({ evidence }) => evidence.length)),
    sumOf(direct, ({ pools }) => pools.length),
  );
  const results = new Map<T, Judged<T>>();
  const pooledResults = groups.flatMap(({ members, pools }): PooledComparison[] => {
    const { model, baseModel, baseRun, level } = members[0];
    const share = rivals === 0 ? 1 : 2 * (level ? rivals : 1);
    const accuracies = evidenceOf(members, 'accuracy');
    const overall = accuracies.length > 0 ? pooled(accuracies) : undefined;
    const hasRisen = overall !== undefined && hasClearlyRisen(overall);
    const pool = judgementOf(pools.map((own) => check(own, rules, share * factors.pool, overall, hasRisen)));
    // Where a model has other tasks, they speak for a small fall that one task's prompts could have made alone.
    const hasOthers = all.some(
      (own) => own.model === model && own.evidence.length > 0 && taskName(own) !== taskName(members[0]),
    );
    const alone = (own: Evidence): Evidence => (hasOthers ? { ...own, drift: own.drift + own.shift } : own);
    for (const member of members) {
      const accuracy = evidenceOf([member], 'accuracy').at(0);
      const checks = member.evidence.map((own) =>
        check(alone(own), rules, share * factors.task, accuracy, hasRisen),
      );
      results.set(member, judged(member, checks, pool.checks));
    }
    return pools.length > 0
      ? [{ model, baseModel, baseRun, level, tasks: judgedCount(members), ...pool }]
      : [];
  });
  return { results: all.map((own) => results.get(own) as Judged<T>), pooled: pooledResults };
}

function judgedCount(members: Weighed[]): number {
  return members.filter(({ evidence }) => evidence.length > 0).length;
}

function evidenceOf(members: Weighed[], measure: Measure): Evidence[] {
  return members.flatMap(({ evidence }) => evidence.filter((own) => own.measure === measure));
}

function poolsOf(members: Weighed[]): Evidence[] {
  if (members.some(({ isPicked }) => isPicked)) return [];
  return MEASURES.map((measure) => evidenceOf(members, measure))
    .filter(({ length }) => length > 1)
    .map(pooled);
}

function hasClearlyRisen({ parts }: Evidence): boolean {
  return mcNemar([...parts.values()].map((fall) => -fall)) < CLEAR_RISE;
}

/** `accuracy` is that of the same rows, and `hasRisen` says that the model's has clearly risen over all its tasks. */
function check(
  evidence: Evidence,
  { maxDrop, errorRate }: ComparisonRules,
  factor: number,
  accuracy: Evidence | undefined,
  hasRisen: boolean,
): Check {
  const { measure, size: fall } = evidence;
  const found = { measure, fall, p: Math.min(1, factor * chanceOf(evidence)) };
  if (!isPastLimit(fall, maxDrop)) return { ...found, verdict: 'passed' };
  const excuse = measure === 'score' ? accuracy : undefined;
  if (excuse && (hasRisen || hasClearlyRisen(excuse)))
    return { ...found, verdict: 'passed', accuracyRose: true };
  if (found.p > errorRate)
    return {
      ...found,
      verdict: 'inconclusive',
      examplesNeeded: examplesToSettle(evidence, errorRate / factor),
    };
  if (!excuse || excuse.fall > -ROUNDING) return { ...found, verdict: 'regression' };
  const examplesNeeded = examplesToSettle({ ...excuse, drift: 0, history: [] }, CLEAR_RISE);
  return { ...found, verdict: 'inconclusive', accuracyRose: true, examplesNeeded };
}

function judgementOf(checks: Check[]): Judgement & { checks: Check[] } {
  const verdict = worstOf(checks.map((own) => own.verdict));
  if (verdict !== 'inconclusive') return { verdict, checks };
  const needed = checks.map(({ examplesNeeded }) => examplesNeeded).filter(isPresent);
  return { verdict, checks, examplesNeeded: needed.length > 0 ? Math.min(...needed) : null };
}

/** Where a pool has regressed, so has each of its tasks that fell past the limit. */
function judged<T extends Weighed>(member: T, own: Check[], ofPool: Check[]): Judged<T> {
  const isPooledFall = ({ measure, verdict }: Check): boolean =>
    verdict === 'inconclusive' &&
    ofPool.some((pool) => pool.measure === measure && pool.verdict === 'regression');
  const checks = own.map((one): Check => {
    const { measure, fall, p } = one;
    return isPooledFall(one) ? { measure, fall, p, verdict: 'regression', pooled: true } : one;
  });
  const judgement = judgementOf(checks);
  return {
    ...member,
    evidence: undefined,
    isPicked: undefined,
    judgedBy: checks.find(({ verdict }) => verdict === judgement.verdict)?.measure ?? null,
    regression: judgement.verdict === 'regression',
    ...judgement,
  };
}
