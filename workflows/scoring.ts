import { setHandler, startChild } from '@temporalio/workflow';
import type { Job, Pin, RunModel, RunRef, SurveyedJob } from '../activities/control.js';
import { failureOf } from './failures.js';
import { lockId, PoolLocks } from './pool-lock.js';
import { poolTurn } from './pool-turn.js';
import { control, poolOn } from './proxies.js';
import { addTally, emptyTally, progressQuery, type ProgressReport, type Tally } from './tally.js';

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
  private pinsSaved = Promise.resolve();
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

  async pinModels(): Promise<void> {
    await this.readModels();
    await this.onEachPool((pool) => this.pinPool(pool));
  }

  /** Pins the models and computes what the store lacks. No pool waits for another, which may have no worker yet. */
  async pinAndFill(): Promise<void> {
    await this.readModels();
    let planned: SurveyedJob[] = [];
    await this.onEachPool(async (pool) => {
      await this.pinPool(pool);
      const surveyed = await control.survey(this.input.ref);
      // Other pools may be under way, and what they have computed is in the tally.
      planned = surveyed.map((job, at) =>
        this.models[job.model].queue === pool ? job : (planned[at] ?? job),
      );
      this.setGoal(planned, emptyTally());
      await this.scorePool(pool, surveyed);
    });
  }

  /** Computes all that the store lacks. */
  async fillGaps(): Promise<void> {
    await this.fill(await control.survey(this.input.ref));
  }

  /** Pools work side by side, and the models of one pool in turn. */
  async fill(surveyed: SurveyedJob[]): Promise<void> {
    this.setGoal(surveyed, this.tally);
    await this.onEachPool((pool) => this.scorePool(pool, surveyed));
  }

  private async readModels(): Promise<void> {
    const { ref, keepPins, onePool } = this.input;
    const models = await control.readModels(ref, onePool);
    this.models = keepPins ? models : models.map((model) => ({ ...model, pin: null }));
  }

  private async onEachPool(work: (pool: string) => Promise<void>): Promise<void> {
    await Promise.all([...new Set(this.models.map(({ queue }) => queue))].map(work));
  }

  /** Pins all of a pool's models before it scores any, so that a mistake in the last one shows at once. */
  private async pinPool(pool: string): Promise<void> {
    const pin = async (model: RunModel, place: number): Promise<void> => {
      if (model.queue !== pool || model.pin) return;
      try {
        model.pin = await poolOn(pool).pinModel(model.config);
      } catch (error) {
        this.tally.failures.push(failureOf(error, place));
      }
    };
    await Promise.all(this.models.map(pin));
    // One write at a time, or an older list could land last.
    const pins = this.models.map((model) => model.pin);
    await (this.pinsSaved = this.pinsSaved.then(() => control.savePins(this.input.ref, pins)));
  }

  private setGoal(surveyed: SurveyedJob[], { computed, work }: Tally): void {
    this.goal = {
      missing: surveyed.reduce((sum, pair) => sum + pair.missing, computed),
      work: surveyed.reduce(
        (sum, pair) => sum + pair.tokens * (this.models[pair.model].pin?.parameters ?? 0),
        work,
      ),
    };
  }

  private async scorePool(pool: string, surveyed: SurveyedJob[]): Promise<void> {
    const { failures } = this.tally;
    const wanted = surveyed
      .filter(({ done }) => !done)
      .map(({ model, task, part }) => ({ model, task, part }))
      .filter(
        (pair) => !failures.some(({ model, task = pair.task }) => model === pair.model && task === pair.task),
      );
    for (const [place, { queue, pin }] of this.models.entries()) {
      const jobs = wanted.filter(({ model }) => model === place);
      if (queue === pool && pin) await this.scoreModel(queue, pin, jobs);
    }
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
