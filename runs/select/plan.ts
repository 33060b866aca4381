import type { Prompt } from '../../lib/config/types.js';
import type { Sample } from '../../lib/datasets/sample.js';
import { range } from '../../lib/lists.js';
import type { SelectionSpec } from '../../lib/selection/choices.js';
import { FIRST_ROUND } from '../../lib/selection/race.js';
import { racingOrder } from '../../lib/selection/raced-selection.js';
import { Store } from '../../lib/store/store.js';
import { nameOf, ONLY_RESULT } from '../spec/spec.js';
import { flagFor } from '../start/one-task.js';
import { warnerOf } from '../start/options.js';
import { blobsOf, takeSnapshot } from '../start/snapshot.js';
import { Estimator, together, type Workload } from '../work/estimate.js';
import type { Pace } from '../work/pace.js';
import { readSelect, type SelectOptions } from './prepare.js';

/** Its own workload is that of every cell, which is the most that a race can take. */
export interface SelectPlan extends Workload, Pick<SelectionSpec, 'k' | 'by' | 'raced'> {
  model: string;
  task: string;
  store: string;
  prompts: number;
  examples: number;
  race?: {
    /** Every race takes this much. */
    firstRound: Workload;
    /** The first round, and then the selected prompts and one more on every row. Absent where that is the whole pool. */
    closeFinish?: Workload;
  };
  /** What its times rest on. */
  paces: Pace[];
  /** Where more may be computed than is counted. */
  notes: string[];
}

/** What a `select` would compute. It writes nothing, and needs neither Python, Temporal nor a model. */
export async function planSelect(data: string, options: SelectOptions): Promise<SelectPlan> {
  const {
    selection: { k, by, raced },
    config,
  } = await readSelect(data, options);
  const snapshot = await takeSnapshot(config, { warn: warnerOf(options, flagFor) });
  const { spec } = snapshot;
  const [task] = spec.tasks;
  const blobs = blobsOf(snapshot);
  const estimator = await Estimator.of(await Store.find(config.store), spec.models[0]);
  const rows = racingOrder((await blobs.getBlob<Sample>(task.sample)).rows);
  const prompts = (await blobs.getBlob<Prompt[]>(task.prompts)).length;

  const planRace = async (): Promise<SelectPlan['race']> => {
    const work = (some: number[], count: number) =>
      estimator.workload(blobs, task, { rows: some, prompts: range(count) });
    const [first, rest] = [await work(rows.slice(0, FIRST_ROUND), prompts), rows.slice(FIRST_ROUND)];
    const scouts = by === 'perplexity' && prompts > 1 && rest.length > 0;
    const firstRound = scouts ? together([first, await work(rest, 1)]) : first;
    if (prompts <= k + 1 || rest.length === 0) return { firstRound };
    return { firstRound, closeFinish: together([first, await work(rest, k + 1)]) };
  };
  const notes = options.expand
    ? ['This leaves out --expand: neither its time, nor the prompts that it would add.']
    : [];
  return {
    model: nameOf(spec, ONLY_RESULT).model,
    task: task.name,
    store: config.store,
    k,
    by,
    raced,
    prompts,
    examples: rows.length,
    ...(await estimator.workload(blobs, task)),
    race: raced ? await planRace() : undefined,
    paces: [estimator.pace],
    notes: [...notes, ...estimator.notes],
  };
}
