import type { MeasuredTask } from '../../lib/analysis/measured-task.js';
import { describeResult, type ResultName } from '../../lib/analysis/results.js';
import { compareFiles } from '../../lib/comparison/compare-files.js';
import { compareResult, type Unjudged } from '../../lib/comparison/compare-result.js';
import type { Comparison, ComparisonRules, ModelPair, Uncompared } from '../../lib/comparison/comparison.js';
import { judge, worstOf } from '../../lib/comparison/verdict.js';
import { modelName } from '../../lib/config/types.js';
import { InputError } from '../../lib/errors.js';
import { describeMissing } from '../../lib/report/tables/falls.js';
import type { Summary } from '../../lib/summary/summary.js';
import { suggest } from '../../lib/wording.js';
import { requirePromptAnswers, type Run } from '../catalog/run.js';
import { nameOf, ONLY_RESULT, resultsOf, type ResultIndex, type Spec } from '../spec/spec.js';
import { measuredTask } from './measure.js';
import { outdatedCells } from './outdated.js';

export interface FinishedRun {
  run: Run;
  summary: Summary;
  lineup?: Lineup;
  /** As a base: what to set against the run's `partner` in place of a result's own cells. Undefined leaves it out. */
  measure?(result: ResultIndex, partner: ResultIndex): Promise<MeasuredTask | Uncompared | undefined>;
}

/** The models to compare: the names under which they are paired, mapped to their own. Default: all, by their own. */
export type Lineup = Map<string, string>;

/** What a comparison found, before it has a verdict. */
export interface Compared extends Pick<Comparison, 'missing' | 'added'> {
  results: Unjudged[];
  /** How many checkpoints a schedule's best levels were picked from. */
  rivals?: number;
}

/** Compares two runs from the store, with one task's cells in memory at a time. */
export async function compareRuns(
  base: FinishedRun,
  run: FinishedRun,
  rules: ComparisonRules,
): Promise<Comparison> {
  const [before, after] = [base.run.kind.answers, run.run.kind.answers];
  if (before.by === 'fit' && after.by === 'fit') {
    const compare = () => compareFiles(before.rows(base.run), after.rows(run.run));
    return conclude(base.run, run.run, rules, await compareOnlyResults(base, run, rules, compare));
  }
  for (const own of [base, run]) requirePromptAnswers(own.run);
  return conclude(base.run, run.run, rules, await compareResults(base, run, rules));
}

/** Two runs of one result each belong together, whatever their files and their models are called. */
async function compareOnlyResults(
  base: FinishedRun,
  run: FinishedRun,
  { pairs = [] }: ComparisonRules,
  compare: () => Promise<Unjudged | Uncompared>,
): Promise<Compared> {
  checkPairs(pairs, base.run.spec.models.map(modelName), run.run.spec.models.map(modelName));
  const result = [...base.summary.missing, ...run.summary.missing].at(0) ?? (await compare());
  if ('reason' in result) return { results: [], missing: [result], added: [] };
  for (const own of [base, run]) result.notes.push(...(await outdatedNote(own.run, ONLY_RESULT)));
  return { results: [result], missing: [], added: [] };
}

export async function compareResults(
  base: FinishedRun,
  run: FinishedRun,
  { pairs }: Pick<ComparisonRules, 'pairs'>,
  /** Where only some of the run's results are wanted. */
  isWanted: (name: ResultName) => boolean = () => true,
): Promise<Compared> {
  const [baseSide, runSide] = [base, run].map((own) => ({
    spec: own.run.spec,
    unfinished: own.summary.missing,
    lineup: own.lineup,
  }));
  const { matches, missing, added } = matchResults(baseSide, runSide, pairs);
  const results: Unjudged[] = [];
  for (const match of matches.filter((own) => isWanted(nameOf(run.run.spec, own.run)))) {
    const [before, after] = await Promise.all([
      base.measure ? base.measure(match.base, match.run) : measuredTask(base.run, match.base),
      measuredTask(run.run, match.run),
    ]);
    if (!before) continue;
    const result = 'reason' in before ? before : compareResult(before, after);
    if ('reason' in result) {
      missing.push(result);
      continue;
    }
    if (!base.measure) result.notes.push(...(await outdatedNote(base.run, match.base)));
    result.notes.push(...(await outdatedNote(run.run, match.run)));
    results.push(result);
  }
  return { results, missing, added };
}

async function outdatedNote(run: Run, result: ResultIndex): Promise<string[]> {
  const outdated = await outdatedCells(run, result);
  return outdated ? [`${run.id}: ${outdated.warning}`] : [];
}

export function conclude(
  base: Run,
  run: Run,
  rules: ComparisonRules,
  { results: unjudged, missing, added, rivals }: Compared,
): Comparison {
  if (unjudged.length === 0) {
    const causes = missing.length > 0 ? missing.map(describeMissing) : ['The base has no finished result.'];
    throw new InputError([`${base.id} and ${run.id} have nothing to compare.`, ...causes].join('\n  '));
  }
  const { results, pooled } = judge(unjudged, rules, rivals);
  const worst = worstOf([...results, ...pooled].map(({ verdict }) => verdict));
  const isListed = ({ level, verdict }: (typeof results | typeof pooled)[number]): boolean =>
    !level || verdict !== 'passed';
  return {
    formatVersion: 1,
    base: base.id,
    run: run.id,
    maxDrop: rules.maxDrop,
    errorRate: rules.errorRate,
    verdict: worst !== 'regression' && missing.length > 0 ? 'incomplete' : (worst ?? 'unlabelled'),
    results: results.filter(isListed),
    pooled: pooled.filter(isListed),
    missing,
    added,
  };
}

/** A run, or one that is yet to come. */
export interface Side {
  spec: Spec;
  /** The results that it failed to finish. */
  unfinished: Uncompared[];
  lineup?: Lineup;
}

export interface Matching {
  matches: { base: ResultIndex; run: ResultIndex }[];
  missing: Uncompared[];
  added: ResultName[];
}

/** Sets each result of the base against the run's result of the same task and the paired model. */
export function matchResults(base: Side, run: Side, pairs?: ModelPair[]): Matching {
  const [baseLineup, runLineup] = [base, run].map(lineupOf);
  const [baseModels, runModels] = [[...baseLineup.keys()], [...runLineup.keys()]];
  const paired = pairs ? checkPairs(pairs, baseModels, runModels) : pairModels(baseModels, runModels);
  const models = paired.map(([from, to]): ModelPair => [
    baseLineup.get(from) ?? from,
    runLineup.get(to) ?? to,
  ]);
  const matches: Matching['matches'] = [];
  const missing: Uncompared[] = [];
  for (const result of finished(base)) {
    const name = nameOf(base.spec, result);
    const partners = models.flatMap(([from, to]) => (from === name.model ? [to] : []));
    if (partners.length === 0 && !pairs) missing.push({ ...name, reason: 'The run lacks this model.' });
    for (const model of partners) {
      const wanted = { ...name, model };
      const found = finished(run).find((own) => isSame(nameOf(run.spec, own), wanted));
      const failure = run.unfinished.find((own) => isSame(own, wanted));
      if (found) matches.push({ base: result, run: found });
      else missing.push({ ...wanted, reason: failure?.reason ?? 'The run lacks this task.' });
    }
  }
  const added = finished(run)
    .filter((own) => !matches.some((match) => match.run.model === own.model && match.run.task === own.task))
    .map((own) => nameOf(run.spec, own))
    .filter(({ model }) => !pairs || models.some(([, to]) => to === model));
  return { matches, missing, added };
}

/** Models of one name belong together. Of the others, a lone one in the base stands against each of the run's. */
function pairModels(base: string[], run: string[]): ModelPair[] {
  const same = base.filter((id) => run.includes(id)).map((id): ModelPair => [id, id]);
  const onlyBase = base.filter((id) => !run.includes(id));
  const onlyRun = run.filter((id) => !base.includes(id));
  if (onlyBase.length === 0 || onlyRun.length === 0) return same;
  if (onlyBase.length === 1) return [...same, ...onlyRun.map((id): ModelPair => [onlyBase[0], id])];
  throw new InputError(
    `It is not clear which of the base's models (${onlyBase.join(', ')}) goes with which of the run's ` +
      `(${onlyRun.join(', ')}). Name each pair, as in --pair ${onlyBase[0]}=${onlyRun[0]}`,
  );
}

function checkPairs(pairs: ModelPair[], base: string[], run: string[]): ModelPair[] {
  const check = (id: string, known: string[], side: string): void => {
    if (!known.includes(id))
      throw new InputError(`--pair: the ${side} has no model "${id}". ${suggest(id, known)}`);
  };
  for (const [from, to] of pairs) {
    check(from, base, 'base');
    check(to, run, 'run');
  }
  return pairs;
}

function lineupOf({ spec, lineup }: Side): Lineup {
  return lineup ?? new Map(spec.models.map(modelName).map((name) => [name, name]));
}

function finished(side: Side): ResultIndex[] {
  const compared = new Set(lineupOf(side).values());
  return resultsOf(side.spec).filter((result) => {
    const name = nameOf(side.spec, result);
    return compared.has(name.model) && !side.unfinished.some((other) => isSame(other, name));
  });
}

export function isSame(a: ResultName, b: ResultName): boolean {
  return describeResult(a) === describeResult(b);
}
