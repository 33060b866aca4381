import { setHandler, startChild } from '@temporalio/workflow';
import type { Job, Pin, RunModel, RunRef, SurveyedJob } from '../activities/control.js';
import { failureOf } from './failures.js';
import { lockId, PoolLocks } from './pool-lock.js';
import { poolTurn } from './pool-turn.js';
import { control, poolOn } from './proxies.js';
import { addTally, emptyTally, progressQuery, type ProgressReport } from './tally.js';

export interface RunInput {
  ref: RunRef;
  /** Score the revisions that the run pinned before, where it has any. */
  keepPins?: boolean;
  /** Send every model to this pool. */
  onePool?: string;
}

/** The steps that fill a run's cells, with the progress query of the workflow that takes them. */
export class Scoring {
  readonly tally = emptyTally();
  private readonly children = new Set<string>();
  private readonly locks = new PoolLocks();
  private models: RunModel[] = [];
  private goal: ProgressReport['goal'];

  constructor(private readonly input: RunInput) {
    const { tally } = this;
    setHandler(progressQuery, () => ({
      run: input.ref.run,
      tally,
      children: [...this.children],
      goal: this.goal,
    }));
  }

  /** Pins all models first, so that a mistake in the last one shows at once. */
  async pinModels(): Promise<void> {
    const { ref, keepPins, onePool } = this.input;
    this.models = await control.readModels(ref, onePool);
    const pin = async (model: RunModel, place: number): Promise<void> => {
      if (keepPins && model.pin) return;
      model.pin = null;
      try {
        model.pin = await poolOn(model.queue).pinModel(model.config);
      } catch (error) {
        this.tally.failures.push(failureOf(error, place));
      }
    };
    await Promise.all(this.models.map(pin));
    await control.savePins(
      ref,
      this.models.map((model) => model.pin),
    );
  }

  /** Computes all that the store lacks. */
  async fillGaps(): Promise<void> {
    await this.fill(await control.survey(this.input.ref));
  }

  /** Pools work side by side, and the models of one pool in turn. */
  async fill(surveyed: SurveyedJob[]): Promise<void> {
    const { computed, work, failures } = this.tally;
    this.goal = {
      missing: surveyed.reduce((sum, pair) => sum + pair.missing, computed),
      work: surveyed.reduce(
        (sum, pair) => sum + pair.tokens * (this.models[pair.model].pin?.parameters ?? 0),
        work,
      ),
    };
    const wanted = surveyed
      .filter(({ done }) => !done)
      .map(({ model, task, part }) => ({ model, task, part }))
      .filter(
        (pair) => !failures.some(({ model, task = pair.task }) => model === pair.model && task === pair.task),
      );
    const scorePool = async (pool: string): Promise<void> => {
      for (const [place, { queue, pin }] of this.models.entries()) {
        if (queue === pool && pin)
          await this.scoreModel(
            queue,
            pin,
            wanted.filter(({ model }) => model === place),
          );
      }
    };
    await Promise.all([...new Set(this.models.map(({ queue }) => queue))].map(scorePool));
  }

  private async scoreModel(queue: string, pin: Pin, pairs: Job[]): Promise<void> {
    const workflowId = lockId(queue);
    while (pairs.length > 0) {
      const turn = { ref: this.input.ref, queue, pin, pairs };
      const child = await this.locks.acquire(queue, () => startChild(poolTurn, { workflowId, args: [turn] }));
      this.children.add(workflowId);
      const { tally, left, waiters } = await child.result();
      this.children.delete(workflowId);
      addTally(this.tally, tally);
      await this.locks.handOver(waiters);
      pairs = left;
    }
  }
}
