import type { ModelConfig } from '../lib/config/types.js';
import type { Pin } from '../lib/engine/pin.js';
import type { ShardContext } from '../lib/runs/compute-shard.js';
import { concludeRun, type Conclusion } from '../lib/runs/conclude.js';
import { contentFreeCells } from '../lib/runs/content-free.js';
import { cellsOfPart, type Part } from '../lib/runs/parts.js';
import { findGaps, planShards, type PlannedShard } from '../lib/runs/plan-shards.js';
import type { Spec } from '../lib/runs/spec.js';
import type { Failure } from '../lib/runs/status-record.js';
import { surveyRun, type Job, type SurveyedJob } from '../lib/runs/survey.js';
import { indexCells, type WantedCells } from '../lib/store/cell-index.js';
import { poolQueue } from './queues.js';
import type { RunRef, Stores } from './stores.js';

export type { Failure, Job, Pin, RunRef, SurveyedJob };

/** Keeps a workflow's history, and the plan's payload, far below Temporal's limits. */
const SHARDS_A_PLAN = 1000;

export interface RunModel {
  config: ModelConfig;
  queue: string;
  pin: Pin | null;
}

export interface TaskPlan {
  context: ShardContext;
  /** A shard of content-free inputs goes to another folder, and its cells are not counted. */
  shards: (PlannedShard & { contentFreePrefix?: string })[];
  /** The plan is full: there may be more to do after it. */
  more: boolean;
}

export interface ControlActivities {
  /** `onePool` puts every model on that pool, for a machine with a single engine. */
  readModels(ref: RunRef, onePool?: string): Promise<RunModel[]>;
  savePins(ref: RunRef, pins: (Pin | null)[]): Promise<void>;
  survey(ref: RunRef): Promise<SurveyedJob[]>;
  planTask(ref: RunRef, job: Job, pin: Pin): Promise<TaskPlan>;
  analyse(ref: RunRef, conclusion: Conclusion): Promise<{ damaged: number }>;
  recordStop(ref: RunRef, state: 'failed' | 'cancelled', error?: string): Promise<void>;
}

export function createControlActivities(stores: Stores): ControlActivities {
  return {
    async readModels(ref, onePool) {
      const run = await stores.run(ref);
      const pins = await run.pins();
      return run.spec.models.map((config, at) => ({
        config,
        queue: poolQueue(onePool ?? config.pool),
        pin: pins[at],
      }));
    },

    async savePins(ref, pins) {
      await (await stores.run(ref)).savePins(pins);
    },

    async survey(ref) {
      const run = await stores.run(ref);
      return surveyRun(run, await run.pins());
    },

    async planTask(ref, job, pin) {
      const run = await stores.run(ref);
      const { store, spec } = run;
      const cells = await run.cells(job, pin);
      const plan = async (wanted: WantedCells, limits?: Spec['shard']): Promise<PlannedShard[]> => {
        const gaps = findGaps(wanted, await indexCells(store, wanted));
        return planShards(store, gaps, { frame: cells.frame, pin, limits, most: SHARDS_A_PLAN });
      };
      const wanted = job.part ? cellsOfPart(cells, await store.getBlob<Part>(job.part)) : cells;
      const shards = await plan(wanted, spec.shard);
      const more = shards.length === SHARDS_A_PLAN;
      const contentFree = contentFreeCells(spec, cells);
      const extra = (more ? [] : await plan(contentFree)).map((shard) => ({
        ...shard,
        contentFreePrefix: contentFree.prefix,
      }));
      // The scorer is stored so that a reader can tell what a folder of cells is.
      const [frame] = await Promise.all([store.putBlob(cells.frame), store.putBlob(cells.scorer)]);
      const context = { pin, prefix: cells.prefix, frame, sample: spec.tasks[job.task].sample };
      return { context, shards: [...shards, ...extra], more };
    },

    async analyse(ref, conclusion) {
      return concludeRun(await stores.run(ref), conclusion);
    },

    async recordStop(ref, state, error) {
      await (await stores.run(ref)).setStatus({ state, error });
    },
  };
}
