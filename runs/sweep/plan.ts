import { existsSync } from 'node:fs';
import type { ResultName } from '../../lib/analysis/results.js';
import type { Pin } from '../../lib/backends/backend.js';
import { folderHash } from '../../lib/backends/folder-hash.js';
import { loadConfig, type ConfigSource, type Overrides } from '../../lib/config/load.js';
import type { ModelConfig, Prompt } from '../../lib/config/types.js';
import type { Sample } from '../../lib/datasets/sample.js';
import { distinct, groupBy, sumOf } from '../../lib/lists.js';
import { cellPrompt } from '../../lib/prompts/cell-prompt.js';
import { estimateTokens } from '../../lib/store/plan-shards.js';
import { Store } from '../../lib/store/store.js';
import { distinctExamples, lacksAnswerPlace, taskCells, taskFrame, type Blobs } from '../common/cells.js';
import { remainingOf, type Remaining } from '../common/missing.js';
import { warnerOf, type JobOptions } from '../common/options.js';
import { lastPinKey } from '../common/run.js';
import { takeSnapshot } from '../common/snapshot.js';
import { nameOf, resultsOf, type TaskSpec } from '../common/spec.js';
import { showCell, type ShownCell } from './show.js';

export interface Workload {
  cells: { total: number; stored: number; missing: number };
  /** Estimated from text bytes, for the missing cells. */
  tokens: number;
}

export interface Plan extends Workload {
  name: string;
  store: string;
  pools: (Workload & { pool: string; models: string[] })[];
  /** `revision` is the one whose stored cells are counted: the last that a run on this store resolved. */
  tasks: (Workload & ResultName & { pool: string; revision?: string })[];
  /** Where more may be computed than is counted. */
  notes: string[];
  /** With `show`: the first cell of each task. */
  shown?: ShownCell[];
}

export interface PlanOptions extends Overrides, Pick<JobOptions, 'onEvent'> {
  show?: boolean;
}

/** What a config would compute. It writes nothing, and needs neither Python, Temporal nor a model. */
export async function plan(file: ConfigSource, options: PlanOptions = {}): Promise<Plan> {
  const config = await loadConfig(file, options);
  const snapshot = await takeSnapshot(config, warnerOf(options));
  const { spec } = snapshot;
  const blobs: Blobs = { getBlob: <T>(hash: string) => Promise.resolve(snapshot.blobs.get(hash) as T) };
  const store = await Store.find(config.store);
  const pins = await Promise.all(
    spec.models.map(async (model) => (store && !spec.fresh ? lastPin(store, model) : undefined)),
  );
  const tasks: Plan['tasks'] = [];
  const unchecked: string[] = [];
  for (const result of resultsOf(spec)) {
    const [task, pin] = [spec.tasks[result.task], pins[result.model]];
    const { missing, tokens } =
      store && pin ? await remainingOf(store, await taskCells(blobs, task, pin)) : await whole(blobs, task);
    const cells = { total: task.cells, stored: task.cells - missing, missing };
    if (pin && cells.stored > 0 && lacksAnswerPlace(task, pin)) unchecked.push(nameOf(spec, result).model);
    tasks.push({
      ...nameOf(spec, result),
      pool: spec.models[result.model].pool,
      revision: pin?.revision,
      cells,
      tokens,
    });
  }
  const pools = groupBy(tasks, ({ pool }) => pool).map((own) => ({
    pool: own[0].pool,
    models: distinct(own.map(({ model }) => model)),
    ...together(own),
  }));
  const note =
    `An earlier version stored the chat cells of ${distinct(unchecked).join(', ')}. ` +
    '`run` computes those again that were not scored where the model answers.';
  const notes = unchecked.length > 0 ? [note] : [];

  const shown = options.show
    ? await Promise.all(spec.tasks.map((task) => showCell(blobs, task, spec.models)))
    : undefined;
  return { name: spec.name, store: config.store, ...together(tasks), pools, tasks, notes, shown };
}

async function lastPin(store: Store, model: ModelConfig): Promise<Pin | undefined> {
  const pin = await store.read<Pin>(lastPinKey(model));
  return pin?.folder && existsSync(pin.folder) ? { ...pin, revision: await folderHash(pin.folder) } : pin;
}

async function whole(blobs: Blobs, task: TaskSpec): Promise<Remaining> {
  const sample = await blobs.getBlob<Sample>(task.sample);
  const prompts = (await blobs.getBlob<Prompt[]>(task.prompts)).map(cellPrompt);
  const frame = { ...taskFrame(task, sample), maxInputTokens: task.maxInputTokens };
  return {
    missing: task.cells,
    tokens: estimateTokens(frame, [{ examples: distinctExamples(sample).examples, prompts }]),
  };
}

function together(parts: Workload[]): Workload {
  const cells = (kind: keyof Workload['cells']): number => sumOf(parts, (part) => part.cells[kind]);
  return {
    cells: { total: cells('total'), stored: cells('stored'), missing: cells('missing') },
    tokens: sumOf(parts, ({ tokens }) => tokens),
  };
}
