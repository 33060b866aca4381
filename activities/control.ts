import type { Pin } from '../lib/backends/backend.js';
import type { ModelConfig } from '../lib/config/types.js';
import { unlessDamaged } from '../lib/store/store.js';
import { lastPinKey, type Failure, type StatusRecord } from '../runs/catalog/run.js';
import { planPieces } from '../runs/predict/pieces.js';
import type { Stage } from '../runs/predict/stages.js';
import type { ScoringOutcome } from '../runs/results/publish.js';
import type { Round } from '../runs/select/race.js';
import { countMissing, type Assignment, type CountedAssignment } from '../runs/work/missing.js';
import { planTask, type TaskPlan } from '../runs/work/shards.js';
import { analyse } from './analyses.js';
import { poolQueue, serversQueue } from './queues.js';
import type { RunRef, Stores } from './stores.js';

export type { Failure, Assignment, Pin, RunRef, CountedAssignment, TaskPlan };

export interface RunModel {
  config: ModelConfig;
  queue: string;
  pin: Pin | null;
  /** The pin that the model had in the store's last run with it. */
  lastPin?: Pin;
}

export interface ControlActivities {
  /** `onePool` puts every model on that pool, for a machine with a single engine. */
  readModels(ref: RunRef, onePool?: string): Promise<RunModel[]>;
  savePins(ref: RunRef, pins: (Pin | null)[]): Promise<void>;
  /** Counts the cells that each result lacks. */
  countMissing(ref: RunRef): Promise<CountedAssignment[]>;
  planTask(ref: RunRef, assignment: Assignment, pin: Pin): Promise<TaskPlan>;
  finishRun(ref: RunRef, outcome: ScoringOutcome): Promise<{ damaged: number }>;
  nextRound(ref: RunRef): Promise<Round | null>;
  finishRace(ref: RunRef, outcome: ScoringOutcome): Promise<number | null>;
  nextStage(ref: RunRef): Promise<Stage>;
  finishPrediction(ref: RunRef, outcome: ScoringOutcome): Promise<{ damaged: number }>;
  recordStop(
    ref: RunRef,
    stop: Pick<StatusRecord, 'state' | 'failures' | 'error' | 'badInput'>,
  ): Promise<void>;
}

export function createControlActivities(stores: Stores): ControlActivities {
  return {
    async readModels(ref, onePool) {
      const run = await stores.run(ref);
      const pins = await run.pins();
      const lastPins = await Promise.all(
        run.spec.models.map((model) => run.store.read<Pin>(lastPinKey(model)).catch(unlessDamaged)),
      );
      return run.spec.models.map((config, at) => ({
        config,
        queue: (config.endpoint ? serversQueue : poolQueue)(onePool ?? config.pool),
        pin: pins[at],
        lastPin: lastPins[at],
      }));
    },

    async savePins(ref, pins) {
      await (await stores.run(ref)).savePins(pins);
    },

    async countMissing(ref) {
      const run = await stores.run(ref);
      return countMissing(run, await run.pins());
    },

    async planTask(ref, assignment, pin) {
      const run = await stores.run(ref);
      return assignment.pieces ? planPieces(run, assignment.pieces, pin) : planTask(run, assignment, pin);
    },

    finishRun: async (ref, outcome) => analyse('finishRun', await stores.run(ref), outcome),
    nextRound: async (ref) => analyse('nextRound', await stores.run(ref)),
    finishRace: async (ref, outcome) => analyse('finishRace', await stores.run(ref), outcome),
    nextStage: async (ref) => analyse('nextStage', await stores.run(ref)),
    finishPrediction: async (ref, outcome) => analyse('finishPrediction', await stores.run(ref), outcome),

    async recordStop(ref, stop) {
      await (await stores.run(ref)).setStatus(stop);
    },
  };
}
