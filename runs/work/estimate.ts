import type { Part } from '../../lib/analysis/measured-task.js';
import type { Pin } from '../../lib/backends/backend.js';
import { guessSharing } from '../../lib/backends/model-size.js';
import { revisionOnDisk } from '../../lib/backends/revision.js';
import type { ModelConfig, Prompt } from '../../lib/config/types.js';
import type { Sample } from '../../lib/datasets/sample.js';
import { isPresent, sumOf } from '../../lib/lists.js';
import { cellPrompt } from '../../lib/prompts/cell-prompt.js';
import type { WantedCells } from '../../lib/store/cell-index.js';
import { estimateTokens } from '../../lib/store/plan-shards.js';
import type { Store } from '../../lib/store/store.js';
import { todaysPin } from '../catalog/corrections.js';
import { lastPinKey } from '../catalog/run.js';
import {
  cellsOfPart,
  distinctExamples,
  taskCells,
  taskFrame,
  type Blobs,
  type TaskCells,
} from '../spec/cells.js';
import type { TaskSpec } from '../spec/spec.js';
import { remainingOf, type Remaining } from './missing.js';
import { paceOf, type Pace } from './pace.js';

export interface Workload {
  cells: { total: number; stored: number; missing: number };
  /** Estimated from text bytes, for the missing cells. */
  tokens: number;
  /** For those tokens on one worker, without loading the model. Null where nothing tells the model's pace. */
  seconds: number | null;
}

/** Says what work a model would have. It writes nothing, and needs neither Python, Temporal nor the model. */
export class Estimator {
  private unchecked = false;

  private constructor(
    readonly pace: Pace,
    /** The last that a run on the store resolved. Its stored cells are counted. */
    readonly pin: Pin | undefined,
    private readonly store: Store | undefined,
    private readonly sharing: Pick<Pin, 'noSharing'>,
  ) {}

  /** `store` is absent before the first run. A `fresh` run reuses no cell. */
  static async of(store: Store | undefined, model: ModelConfig, fresh = false): Promise<Estimator> {
    const pin = store && (await lastPin(store, model));
    return new Estimator(
      await paceOf(model, store, pin),
      fresh ? undefined : pin,
      store,
      pin ?? (await guessSharing(model)),
    );
  }

  /** The work for a task's cells, or for a part of them. */
  async workload(blobs: Blobs, task: TaskSpec, part?: Part): Promise<Workload> {
    const whole = await unscored(blobs, task, this.sharing, part);
    if (!this.store || !this.pin) return this.timed(whole.missing, whole);
    const cells = await taskCells(blobs, task, this.pin);
    return this.workloadOf(this.store, cells, part && cellsOfPart(cells, part));
  }

  /** An earlier method's cells count as stored unless they are likely to be wrong. */
  async workloadOf(store: Store, cells: TaskCells, wanted: WantedCells = cells): Promise<Workload> {
    const total = wanted.examples.length * wanted.prompts.length;
    const sure = await remainingOf(store, cells, wanted);
    const hoped = { ...wanted, former: cells.former?.within('possible') };
    const remaining = sure.missing > 0 ? await remainingOf(store, cells, hoped) : sure;
    this.unchecked ||= remaining.missing < (this.pin?.corrected ? sure.missing : total);
    return this.timed(total, remaining);
  }

  /** Says so where more may be computed than its workloads count. */
  get notes(): string[] {
    const note =
      `An earlier version stored cells of ${this.pace.model}, which count as stored here. ` +
      'A run checks them, and computes those again that it would score otherwise.';
    return this.unchecked ? [note] : [];
  }

  private timed(total: number, { missing, tokens }: Remaining): Workload {
    const { tokensPerSecond } = this.pace;
    const seconds = tokensPerSecond === null ? null : tokens / tokensPerSecond;
    return {
      cells: { total, stored: total - missing, missing },
      tokens,
      seconds: missing === 0 ? 0 : seconds,
    };
  }
}

async function lastPin(store: Store, model: ModelConfig): Promise<Pin | undefined> {
  const pin = await store.read<Pin>(lastPinKey(model));
  return pin && todaysPin(store, { ...pin, revision: await revisionOnDisk(pin) });
}

/** What remains where no cell is stored. */
async function unscored(
  blobs: Blobs,
  task: TaskSpec,
  sharing: Pick<Pin, 'noSharing'>,
  part?: Part,
): Promise<Remaining> {
  const sample = await blobs.getBlob<Sample>(task.sample);
  const pool = (await blobs.getBlob<Prompt[]>(task.prompts)).map(cellPrompt);
  const { examples } = distinctExamples({
    ...sample,
    rows: part?.rows.map((row) => sample.rows[row]) ?? sample.rows,
  });
  const prompts = part?.prompts.map((prompt) => pool[prompt]) ?? pool;
  const frame = { ...taskFrame(task, sample), maxInputTokens: task.maxInputTokens };
  return {
    missing: examples.length * prompts.length,
    tokens: estimateTokens(frame, [{ examples, prompts }], sharing),
  };
}

/** Workloads that are done one after another. */
export function together(parts: Workload[]): Workload {
  const cells = (kind: keyof Workload['cells']): number => sumOf(parts, (part) => part.cells[kind]);
  const times = parts.map(({ seconds }) => seconds);
  return {
    cells: { total: cells('total'), stored: cells('stored'), missing: cells('missing') },
    tokens: sumOf(parts, ({ tokens }) => tokens),
    seconds: times.every(isPresent) ? sumOf(times, (seconds) => seconds) : null,
  };
}
