import type { Summary } from '../analysis/summary.js';
import type { ModelConfig } from '../config/types.js';
import type { DataSource } from '../datasets/source.js';
import type { Pin } from '../engine/pin.js';
import { hashValue } from '../hash.js';
import type { Store } from '../store/store.js';
import { pairCells, type PairCells } from './pair-cells.js';
import type { Part } from './parts.js';
import type { Pair, Spec } from './spec.js';
import type { StatusRecord } from './status-record.js';

export type StoredSpec = Spec & { createdAt: string };

/** The files in a run's folder. */
export interface Records {
  spec: StoredSpec;
  status: StatusRecord;
  /** By the models' places in the spec; null where a model could not be pinned. */
  pins: { pins: (Pin | null)[] };
  /** The keys of the shards behind the summary, and the parts of the grid that a race read. */
  shards: { keys: string[]; parts?: Part[] };
  /** The files that `predict` reads and writes. Only the client reads this record. */
  files: { data: DataSource & { file: string }; out: string };
  summary: Summary;
}

/** Where the newest pin of a model is kept, so that `plan` can count its cells without asking a worker. */
export function lastPinKey({ id, folder, revision, pool, dtype, chat }: ModelConfig): string {
  return `v1/pins/${hashValue({ id, folder, revision, pool, dtype, chat })}.json`;
}

export function runKey(id: string, file: string): string {
  return `v1/runs/${id}/${file}`;
}

/** One run's records in a store. */
export class Run {
  private constructor(
    readonly store: Store,
    readonly id: string,
    readonly spec: StoredSpec,
  ) {}

  static async find(store: Store, id: string): Promise<Run | undefined> {
    const spec = await store.read<StoredSpec>(runKey(id, 'spec.json'));
    return spec && new Run(store, id, spec);
  }

  /** Creates the run, or opens it where it exists. */
  static async create(store: Store, id: string, spec: Spec): Promise<Run> {
    const found = await Run.find(store, id);
    if (found) return found;
    const run = new Run(store, id, { ...spec, createdAt: new Date().toISOString() });
    await run.write('spec', run.spec);
    return run;
  }

  /** Where the HTML report is, as a path or an S3 address. */
  get reportLocation(): string {
    return `${this.store.location}/${runKey(this.id, 'report.html')}`;
  }

  get salt(): string | undefined {
    return this.spec.fresh ? this.id : undefined;
  }

  read<Name extends keyof Records>(name: Name): Promise<Records[Name] | undefined> {
    return this.store.read(runKey(this.id, `${name}.json`));
  }

  write<Name extends keyof Records>(name: Name, record: Records[Name]): Promise<void> {
    return this.store.write(runKey(this.id, `${name}.json`), record);
  }

  setStatus(status: Omit<StatusRecord, 'updatedAt'>): Promise<void> {
    return this.write('status', { ...status, updatedAt: new Date().toISOString() });
  }

  async pins(): Promise<(Pin | null)[]> {
    return (await this.read('pins'))?.pins ?? this.spec.models.map(() => null);
  }

  async savePins(pins: (Pin | null)[]): Promise<void> {
    await this.write('pins', { pins });
    for (const [model, pin] of pins.entries()) {
      if (pin) await this.store.write(lastPinKey(this.spec.models[model]), pin);
    }
  }

  cells(pair: Pair, pin: Pin): Promise<PairCells> {
    return pairCells(this.store, this.spec.tasks[pair.task], pin, this.salt);
  }
}

/** Two stores may hold runs of the same id, and share a Temporal server. */
export function workflowIdOf(run: Run): string {
  return `${run.id}@${run.store.ref.id.slice(0, 8)}`;
}
