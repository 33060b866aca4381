import { suggest } from '../config/suggest.js';
import { InputError } from '../errors.js';
import { describePair, nameOf, pairsOf, type Pair, type PairName, type Spec } from '../runs/spec.js';
import type { ModelPair, Uncompared } from './comparison.js';

/** A run, or one that is yet to come. */
export interface Side {
  spec: Spec;
  /** The results that it failed to finish. */
  unfinished: Uncompared[];
}

export interface Matching {
  matches: { base: Pair; run: Pair }[];
  missing: Uncompared[];
  added: PairName[];
}

/** Sets each result of the base against the run's result of the same task and the paired model. */
export function matchResults(base: Side, run: Side, pairs?: ModelPair[]): Matching {
  const [baseModels, runModels] = [base, run].map(({ spec }) => spec.models.map(({ id }) => id));
  const models = pairs ? checkPairs(pairs, baseModels, runModels) : pairModels(baseModels, runModels);
  const matches: Matching['matches'] = [];
  const missing: Uncompared[] = [];
  for (const pair of finished(base)) {
    const name = nameOf(base.spec, pair);
    const partners = models.flatMap(([from, to]) => (from === name.model ? [to] : []));
    if (partners.length === 0 && !pairs) missing.push({ ...name, reason: 'The run lacks this model.' });
    for (const model of partners) {
      const wanted = { ...name, model };
      const found = finished(run).find((own) => isSame(nameOf(run.spec, own), wanted));
      const failure = run.unfinished.find((own) => isSame(own, wanted));
      if (found) matches.push({ base: pair, run: found });
      else missing.push({ ...wanted, reason: failure?.reason ?? 'The run lacks this task.' });
    }
  }
  const added = finished(run)
    .filter((own) => !matches.some((match) => match.run.model === own.model && match.run.task === own.task))
    .map((own) => nameOf(run.spec, own))
    .filter(({ model }) => !pairs || pairs.some(([, to]) => to === model));
  return { matches, missing, added };
}

/** Models of one id belong together. Of the others, a lone one in the base stands against each of the run's. */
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

function finished({ spec, unfinished }: Side): Pair[] {
  return pairsOf(spec).filter((pair) => !unfinished.some((name) => isSame(name, nameOf(spec, pair))));
}

function isSame(a: PairName, b: PairName): boolean {
  return describePair(a) === describePair(b);
}
