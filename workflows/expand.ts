import {
  getExternalWorkflowHandle,
  proxyActivities,
  setHandler,
  startChild,
  workflowInfo,
} from '@temporalio/workflow';
import type {
  Batch,
  ExpansionActivities,
  GenerationActivities,
  Generators,
  LocalModel,
  MissingGenerations,
} from '../activities/expansion.js';
import type { RunRef } from '../activities/stores.js';
import { CONTROL_OPTIONS, drain, poolOptions } from './activities.js';
import { lockId, PoolLocks, waitingSignal } from './pool-lock.js';
import { expansionQuery, generatedSignal, type ExpansionProgress } from './progress.js';

/** Few enough for a rate limit, and for a round to spread over a small pool. */
const BATCHES_AT_ONCE = 4;

export interface ExpandInput<Models = Generators<LocalModel>> {
  store: RunRef['store'];
  /** The plan's blob. */
  plan: string;
  generators: Models;
  /** The queue of the pool that runs local models. */
  queue: string;
}

export interface ExpandOutcome {
  generators: Generators;
  computed: number;
}

interface TurnOutcome {
  next: MissingGenerations | null;
  computed: number;
  waiters: string[];
}

type PinnedInput = ExpandInput<Generators>;

const control = proxyActivities<ExpansionActivities>(CONTROL_OPTIONS);
const poolOn = (queue: string): GenerationActivities =>
  proxyActivities<GenerationActivities>(poolOptions(queue));
const findMissing = ({ store, plan, generators }: PinnedInput): Promise<MissingGenerations | null> =>
  control.missingGenerations(store, plan, generators);

/** Fills the store with the generations that a plan needs. The pool itself is derived from those. */
export async function expand(input: ExpandInput): Promise<ExpandOutcome> {
  let progress: ExpansionProgress = { total: 0, done: 0 };
  const report = (latest: ExpansionProgress): void => void (progress = latest);
  setHandler(expansionQuery, () => progress);
  setHandler(generatedSignal, report);
  const locks = new PoolLocks();

  const pinned = { ...input, generators: await pinGenerators(input) };
  let computed = 0;
  for (let next = await findMissing(pinned); next;) {
    if ('endpoint' in next.generator) {
      computed = await generateRound(pinned, next, computed, report);
      next = await findMissing(pinned);
      continue;
    }
    const options = { workflowId: lockId(pinned.queue), args: [pinned, computed] as [PinnedInput, number] };
    const turn = await (
      await locks.acquire(pinned.queue, () => startChild(generationTurn, options))
    ).result();
    await locks.handOver(turn.waiters);
    ({ next, computed } = turn);
  }
  return { generators: pinned.generators, computed };
}

/** Holds a pool through all the rounds of local models, so that no sweep's weights come between two batches. */
export async function generationTurn(pinned: PinnedInput, computed: number): Promise<TurnOutcome> {
  const waiters = new Set<string>();
  setHandler(waitingSignal, (waiter) => void waiters.add(waiter));
  const parent = getExternalWorkflowHandle(workflowInfo().parent?.workflowId ?? '');
  // Another expansion may have stored some of it while this one waited.
  let next = await findMissing(pinned);
  while (next && !('endpoint' in next.generator)) {
    computed = await generateRound(pinned, next, computed, (progress) =>
      parent.signal(generatedSignal, progress),
    );
    next = await findMissing(pinned);
  }
  return { next, computed, waiters: [...waiters] };
}

/** Pins both first, so that a mistake in step 2's model shows before step 1 has run. */
async function pinGenerators({
  generators: { paraphraser, translator },
  queue,
}: ExpandInput): Promise<Generators> {
  const pool = poolOn(queue);
  return {
    paraphraser:
      paraphraser && ('endpoint' in paraphraser ? paraphraser : await pool.pinGenerator(paraphraser)),
    translator: translator && (await pool.pinGenerator(translator)),
  };
}

/** Gives the count of generations computed, with the `computed` before it. */
async function generateRound(
  { store, queue }: PinnedInput,
  { generator, batches, total }: MissingGenerations,
  computed: number,
  report: (progress: ExpansionProgress) => Promise<void> | void,
): Promise<number> {
  let done = batches.reduce((left, { size }) => left - size, total);
  await report({ total, done });
  const generate = async (batch: Batch): Promise<void> => {
    if ('endpoint' in generator) await control.generateAtEndpoint(store, generator, batch);
    else await poolOn(queue).generateLocally(store, generator, batch);
    done += batch.size;
    computed += batch.size;
    await report({ total, done });
  };
  await drain([...batches], BATCHES_AT_ONCE, generate);
  return computed;
}
