import { hashValue } from '../hash.js';
import type { Prompt } from '../prompts/prompt.js';
import type { Store } from '../store/store.js';
import { BASIC_PIVOTS } from './defaults.js';
import type { Dropped } from './drops.js';
import { Generations } from './generations.js';
import { hopeless, judge, sentenceOf } from './judge.js';
import type { Generator, Generators, ExpansionPlan } from './plan.js';
import { GrowingPool } from './pool.js';
import { ENGLISH, nameOfPivot, paraphraseRequests, translationRequest, type Request } from './requests.js';
import { tidy } from './tidy.js';

/** Requests that are all known at once, because none needs another's output. */
export interface Round {
  generator: Generator;
  requests: Request[];
}

export interface Growth {
  prompts: Prompt[];
  dropped: Dropped;
  /** The distinct requests of the rounds so far, with those of `next`. */
  generations: number;
  /** What the store lacks of the first unfinished round. Absent when the pool is complete. */
  next?: Round;
}

/** Yields each round, and is given its outputs. */
type Rounds = IterableIterator<Round, void, string[]>;

/** Section 3 of the paper, taken as far as the stored generations go. */
export async function grow(store: Store, plan: ExpansionPlan, generators: Generators): Promise<Growth> {
  const pool = new GrowingPool(plan.seeds);
  const growth: Growth = { prompts: pool.prompts, dropped: pool.dropped, generations: 0 };
  const asked = new Set<string>();
  const rounds = allRounds(pool, plan, generators);
  for (let round = rounds.next([]); !round.done;) {
    const { generator, requests } = round.value;
    const outputs = await new Generations(store, generator).read(requests);
    const isNew = requests.map((request) => asked.size < asked.add(hashValue([generator, request])).size);
    growth.generations = asked.size;
    if (!outputs.every((output) => output !== undefined)) {
      const missing = requests.filter((_, place) => isNew[place] && outputs[place] === undefined);
      return { ...growth, next: { generator, requests: missing } };
    }
    round = rounds.next(outputs);
  }
  return growth;
}

function* allRounds(pool: GrowingPool, plan: ExpansionPlan, { paraphraser, translator }: Generators): Rounds {
  if (paraphraser) yield* paraphrase(pool, plan, paraphraser);
  if (!translator) return;
  const parents = pool.prompts.map(({ text }) => text);
  yield* backtranslate(pool, plan, translator, parents, plan.pivots.slice(0, BASIC_PIVOTS));
  if (pool.prompts.length < plan.target)
    yield* backtranslate(pool, plan, translator, parents, plan.pivots.slice(BASIC_PIVOTS));
}

function* paraphrase(pool: GrowingPool, plan: ExpansionPlan, generator: Generator): Rounds {
  const asks = plan.seeds.flatMap(({ text: parent }) =>
    paraphraseRequests(sentenceOf(parent, plan.rules)).map((request) => ({ parent, request })),
  );
  const outputs = yield { generator, requests: asks.map(({ request }) => request) };
  for (const [place, { parent }] of asks.entries())
    pool.offer(judge(outputs[place], { parent }, plan), { step: 1, parent, generator: generator.id });
}

function* backtranslate(
  pool: GrowingPool,
  plan: ExpansionPlan,
  generator: Generator,
  parents: string[],
  pivots: string[],
): Rounds {
  const trips = pivots.flatMap((pivot) =>
    parents.map((parent) => ({ pivot, parent, source: sentenceOf(parent, plan.rules) })),
  );
  const there = yield {
    generator,
    requests: trips.map(({ source, pivot }) => translationRequest(source, ENGLISH, pivot)),
  };
  const returning = trips.flatMap((trip, place) => {
    const pivotText = tidy(there[place], trip.source);
    const dropped = hopeless(pivotText, trip.source);
    if (dropped) pool.dropped[dropped]++;
    return dropped ? [] : [{ ...trip, pivotText }];
  });
  const back = yield {
    generator,
    requests: returning.map(({ pivotText, pivot }) => translationRequest(pivotText, pivot, ENGLISH)),
  };
  for (const [place, trip] of returning.entries()) {
    const through = `${generator.id} through ${nameOfPivot(trip.pivot)}`;
    pool.offer(judge(back[place], trip, plan), { step: 2, parent: trip.parent, generator: through });
  }
}
