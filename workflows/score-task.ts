import { CancellationScope, continueAsNew, isCancellation, setHandler } from '@temporalio/workflow';
import type { Assignment, Failure, Pin, RunRef, TaskPlan } from '../activities/control.js';
import { control, drain, poolOn } from './activities.js';
import { failureOf } from './failures.js';
import { addTally, emptyTally, progressQuery, type Tally } from './progress.js';

const SHARDS_IN_FLIGHT = 128;
/** One bad shard shouldn't cost the others; this many mean that the rest would fail too. */
const MOST_FAILED_SHARDS = 5;

export interface TaskInput {
  ref: RunRef;
  queue: string;
  pin: Pin;
  assignment: Assignment;
  /** Carried over when the workflow continues as new. */
  tally?: Tally;
}

/** Computes the missing cells of one model on one task. The task's failures are returned, not thrown. */
export async function scoreTask(input: TaskInput): Promise<Tally> {
  const { ref, assignment, pin, tally = emptyTally() } = input;
  setHandler(progressQuery, () => ({ run: ref.run, tally, children: [] }));
  let more = false;
  try {
    const plan = await control.planTask(ref, assignment, pin);
    await scoreShards(input, plan, tally);
    more = plan.more;
  } catch (error) {
    tally.failures.push(failureOf(error, assignment.model, assignment.task));
  }
  return more && tally.failures.length === 0 ? continueAsNew<typeof scoreTask>({ ...input, tally }) : tally;
}

async function scoreShards(
  { ref, queue, assignment, pin }: TaskInput,
  plan: TaskPlan,
  tally: Tally,
): Promise<void> {
  const pool = poolOn(queue);
  const scope = new CancellationScope();
  const failures: Failure[] = [];
  const hopeless = (): boolean =>
    failures.length >= MOST_FAILED_SHARDS || failures.some(({ task }) => task === undefined);
  const score = async (shard: TaskPlan['shards'][number]): Promise<void> => {
    const { tokens: estimate, contentFreePrefix, own, ...rectangle } = shard;
    try {
      if (contentFreePrefix) {
        await pool.scoreContentFree(ref.store, { ...plan.context, prefix: contentFreePrefix }, rectangle);
        return;
      }
      const { cells, reused, tokens, note } = await pool.scoreShard(
        ref.store,
        { ...plan.context, ...own },
        rectangle,
      );
      const work = estimate * pin.parameters;
      const first = { time: Date.now(), tokens, work };
      addTally(tally, { computed: cells, reused, tokens, work, first, notes: note ? [note] : [] });
    } catch (error) {
      if (isCancellation(error) && hopeless()) return;
      const failure = failureOf(error, assignment.model, assignment.task);
      if (!hopeless() && failures.every(({ message }) => message !== failure.message))
        tally.failures.push(failure);
      failures.push(failure);
      if (hopeless()) scope.cancel();
    }
  };
  await scope.run(() => drain(plan.shards, SHARDS_IN_FLIGHT, score, hopeless));
}
