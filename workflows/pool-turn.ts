import { CancellationScope, executeChild, setHandler, workflowInfo } from '@temporalio/workflow';
import type { Assignment } from '../activities/control.js';
import { drain } from './activities.js';
import { failureOf } from './failures.js';
import { waitingSignal, wake } from './pool-lock.js';
import { addTally, emptyTally, progressQuery, type Tally } from './progress.js';
import { scoreTask, type TaskInput } from './score-task.js';

/** The next task's shards keep the workers busy while the last of this one's finish. */
const TASKS_AT_ONCE = 2;
/** A turn lasts at least this long, so that loading weights stays a small part of the time. */
const SHORTEST_TURN_MS = 30 * 60_000;

export interface TurnInput extends Omit<TaskInput, 'assignment' | 'tally'> {
  assignments: Assignment[];
}

export interface TurnOutcome {
  tally: Tally;
  /** Not begun, because another sweep was waiting. */
  left: Assignment[];
  waiters: string[];
}

/** Holds a pool for one model, and scores that model's tasks. */
export async function poolTurn({ assignments, ...input }: TurnInput): Promise<TurnOutcome> {
  const tally = emptyTally();
  const children = new Set<string>();
  const waiters = new Set<string>();
  setHandler(progressQuery, () => ({ run: input.ref.run, tally, children: [...children] }));
  setHandler(waitingSignal, (waiter) => void waiters.add(waiter));

  const began = Date.now();
  const unusable = (): boolean => tally.failures.some(({ task }) => task === undefined);
  const overdue = (): boolean => waiters.size > 0 && Date.now() - began > SHORTEST_TURN_MS;
  const score = async (assignment: Assignment): Promise<void> => {
    const task = assignment.pieces ? `${assignment.task}-${assignment.pieces}` : assignment.task;
    const workflowId = `${workflowInfo().parent?.workflowId}/model-${assignment.model}/task-${task}`;
    children.add(workflowId);
    try {
      addTally(tally, await executeChild(scoreTask, { workflowId, args: [{ ...input, assignment }] }));
    } catch (error) {
      tally.failures.push(failureOf(error, assignment.model, assignment.task));
    }
    children.delete(workflowId);
  };
  await drain(assignments, TASKS_AT_ONCE, score, () => unusable() || overdue()).catch(
    async (error: unknown) => {
      // The sweep has stopped, and hands nothing over.
      await CancellationScope.nonCancellable(() => wake(waiters));
      throw error;
    },
  );
  return { tally, left: unusable() ? [] : assignments, waiters: [...waiters] };
}
