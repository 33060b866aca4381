import { setHandler, startChild } from '@temporalio/workflow';
import type { Assignment, CountedAssignment, Pin, RunModel, RunRef } from '../activities/control.js';
import { control, poolOn } from './activities.js';
import { failureOf, typeOf } from './failures.js';
import { lockId, PoolLocks } from './pool-lock.js';
import { poolTurn } from './pool-turn.js';
import { addTally, emptyTally, progressQuery, type ProgressReport, type Tally } from './progress.js';

export interface RunInput {
  ref: RunRef;
  /**
   * What becomes of the pins that the run has. `keep` leaves them as they are, and `renew` pins each model again at
   * the same revision and dtype. Absent: each model is looked up anew.
   */
  pins?: 'keep' | 'renew';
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
    let planned: CountedAssignment[] = [];
    await this.onEachPool(async (pool) => {
      await this.pinPool(pool);
      const counted = await control.countMissing(this.input.ref);
      // Other pools may be under way, and what they have computed is in the tally.
      planned = counted.map((assignment, at) =>
        this.models[assignment.model].queue === pool ? assignment : (planned[at] ?? assignment),
      );
      this.setGoal(planned, emptyTally());
      await this.scorePool(pool, counted);
    });
  }

  /** Computes all that the store lacks. */
  async fillGaps(): Promise<void> {
    await this.fill(await control.countMissing(this.input.ref));
  }

  /** Pools work side by side, and the models of one pool in turn. */
  async fill(counted: CountedAssignment[]): Promise<void> {
    this.setGoal(counted, this.tally);
    await this.onEachPool((pool) => this.scorePool(pool, counted));
  }

  private async readModels(): Promise<void> {
    const { ref, pins, onePool } = this.input;
    const models = await control.readModels(ref, onePool);
    this.models = pins ? models : models.map((model) => ({ ...model, pin: null }));
  }

  private async onEachPool(work: (pool: string) => Promise<void>): Promise<void> {
    await Promise.all([...new Set(this.models.map(({ queue }) => queue))].map(work));
  }

  /** Pins all of a pool's models before it scores any, so that a mistake in the last one shows at once. */
  private async pinPool(pool: string): Promise<void> {
    const pin = async (model: RunModel, index: number): Promise<void> => {
      if (model.queue !== pool || (model.pin && this.input.pins === 'keep')) return;
      try {
        model.pin = await (model.pin
          ? renewedPin(model, model.pin)
          : poolOn(pool).pinModel(model.config, model.lastPin));
      } catch (error) {
        this.tally.failures.push(failureOf(error, index));
      }
    };
    await Promise.all(this.models.map(pin));
    // One write at a time, or an older list could land last.
    const pins = this.models.map((model) => model.pin);
    await (this.pinsSaved = this.pinsSaved.then(() => control.savePins(this.input.ref, pins)));
  }

  private setGoal(counted: CountedAssignment[], { computed, work }: Tally): void {
    this.goal = {
      missing: counted.reduce((sum, own) => sum + own.missing, computed),
      work: counted.reduce(
        (sum, own) => sum + own.tokens * (this.models[own.model].pin?.parameters ?? 0),
        work,
      ),
    };
  }

  private async scorePool(pool: string, counted: CountedAssignment[]): Promise<void> {
    const { failures } = this.tally;
    const wanted = counted
      .filter(({ done }) => !done)
      .map(({ model, task, part, pieces }) => ({ model, task, part, pieces }))
      .filter(
        (own) => !failures.some(({ model, task = own.task }) => model === own.model && task === own.task),
      );
    for (const [index, { queue, pin }] of this.models.entries()) {
      const own = wanted.filter(({ model }) => model === index);
      if (queue === pool && pin) await this.scoreModel(queue, pin, own);
    }
  }

  private async scoreModel(queue: string, pin: Pin, assignments: Assignment[]): Promise<void> {
    const workflowId = lockId(queue);
    while (assignments.length > 0) {
      const turn = { ref: this.input.ref, queue, pin, assignments };
      const child = await this.locks.acquire(queue, () => startChild(poolTurn, { workflowId, args: [turn] }));
      this.children.add(workflowId);
      const { tally, left, waiters } = await child.result();
      this.children.delete(workflowId);
      addTally(this.tally, tally);
      await this.locks.handOver(waiters);
      assignments = left;
    }
  }
}

/**
 * The same model as today's backend knows it, so that cells which it would score otherwise are not reused. One that is
 * changed, gone or out of reach keeps its pin: its stored cells still count, and scoring more refuses or waits.
 */
async function renewedPin({ queue, config }: RunModel, pin: Pin): Promise<Pin> {
  const { revision, dtype, server } = pin;
  try {
    const now = await poolOn(queue).pinModel({
      ...config,
      revision,
      dtype,
      fingerprint: server?.fingerprint,
    });
    return now.revision === revision ? now : pin;
  } catch (error) {
    if (typeOf(error) === 'ModelError') return pin;
    throw error;
  }
}
