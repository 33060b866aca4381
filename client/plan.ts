import { existsSync } from 'node:fs';
import { loadConfig, type ConfigSource, type Overrides } from '../lib/config/load.js';
import type { ModelConfig } from '../lib/config/types.js';
import type { Sample } from '../lib/datasets/sample-types.js';
import { folderHash } from '../lib/engine/folder-hash.js';
import type { Pin } from '../lib/engine/pin.js';
import { distinct, groupBy, sumOf } from '../lib/lists.js';
import type { Prompt } from '../lib/prompts/prompt.js';
import { distinctExamples, pairCells, taskFrame, type Blobs } from '../lib/runs/pair-cells.js';
import { estimateTokens } from '../lib/runs/plan-shards.js';
import { lastPinKey } from '../lib/runs/run.js';
import { takeSnapshot } from '../lib/runs/snapshot.js';
import { nameOf, pairsOf, type PairName, type TaskSpec } from '../lib/runs/spec.js';
import { remainingOf, type Remaining } from '../lib/runs/survey.js';
import { Store } from '../lib/store/store.js';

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
  tasks: (Workload & PairName & { pool: string; revision?: string })[];
}

/** What a config would compute. It writes nothing, and needs neither Python, Temporal nor a model. */
export async function plan(file: ConfigSource, overrides: Overrides = {}): Promise<Plan> {
  const config = await loadConfig(file, overrides);
  const snapshot = await takeSnapshot(config);
  const { spec } = snapshot;
  const blobs: Blobs = { getBlob: <T>(hash: string) => Promise.resolve(snapshot.blobs.get(hash) as T) };
  const store = await Store.find(config.store);
  const pins = await Promise.all(
    spec.models.map(async (model) => (store && !spec.fresh ? lastPin(store, model) : undefined)),
  );
  const tasks: Plan['tasks'] = [];
  for (const pair of pairsOf(spec)) {
    const [task, pin] = [spec.tasks[pair.task], pins[pair.model]];
    const { missing, tokens } =
      store && pin ? await remainingOf(store, await pairCells(blobs, task, pin)) : await whole(blobs, task);
    const cells = { total: task.cells, stored: task.cells - missing, missing };
    tasks.push({
      ...nameOf(spec, pair),
      pool: spec.models[pair.model].pool,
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
  return { name: spec.name, store: config.store, ...together(tasks), pools, tasks };
}

async function lastPin(store: Store, model: ModelConfig): Promise<Pin | undefined> {
  const pin = await store.read<Pin>(lastPinKey(model));
  return pin?.folder && existsSync(pin.folder) ? { ...pin, revision: await folderHash(pin.folder) } : pin;
}

async function whole(blobs: Blobs, task: TaskSpec): Promise<Remaining> {
  const sample = await blobs.getBlob<Sample>(task.sample);
  const prompts = (await blobs.getBlob<Prompt[]>(task.prompts)).map(({ text }) => text);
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
