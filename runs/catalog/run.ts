import type { MeasuredTask, Part } from '../../lib/analysis/measured-task.js';
import type { Pin } from '../../lib/backends/backend.js';
import type { AnsweredRows } from '../../lib/comparison/compare-files.js';
import type { DataSource } from '../../lib/config/data-source.js';
import type { ModelConfig } from '../../lib/config/types.js';
import { InputError } from '../../lib/errors.js';
import type { Rows } from '../../lib/export/rows.js';
import { hashValue } from '../../lib/hash.js';
import { groupBy } from '../../lib/lists.js';
import type { ProcessName } from '../../lib/pids.js';
import type { Report } from '../../lib/report/page/views.js';
import type { Calibration } from '../../lib/selection/choices.js';
import type { PredictionFit } from '../../lib/selection/prediction-fit.js';
import type { WantedCells } from '../../lib/store/cell-index.js';
import { pinKey, recordKey, reportKey } from '../../lib/store/keys.js';
import { unlessDamaged, type Store } from '../../lib/store/store.js';
import type { TaskSummary } from '../../lib/summary/summarise.js';
import type { Summary } from '../../lib/summary/summary.js';
import { taskCells, type TaskCells } from '../spec/cells.js';
import type { ResultIndex, Spec } from '../spec/spec.js';
import { saveCorrections } from './corrections.js';
import { readRecord } from './records.js';

export type RunState = 'running' | 'completed' | 'failed' | 'cancelled';

/** Why a model, or one of its tasks, is unfinished. */
export interface Failure {
  model: number;
  /** Absent where the model can't be used at all. */
  task?: number;
  message: string;
  /** The config or the data is at fault. */
  input: boolean;
}

/** What a run was started on. With no `owner`, that is a fleet. */
export interface Runner {
  /** Where its store was then. A copy of the store lies elsewhere. */
  store?: string;
  /** The command that runs it on a Temporal server of its own. */
  owner?: ProcessName;
  /** On a fleet: Temporal's address and namespace, the run's workflow, and the schedule's firing that starts it. */
  server?: string;
  workflow?: string;
  firing?: string;
}

export interface StatusRecord extends Runner {
  state: RunState;
  updatedAt: string;
  /** How long it had run by then, over all its starts but those that were killed. The first release didn't record it. */
  seconds?: number;
  failures?: Failure[];
  /** What stopped the run as a whole, and whether the config or the data is at fault. */
  error?: string;
  badInput?: boolean;
  /** It is completed, but its command has yet to write its file. */
  unwritten?: true;
  /** The words of a command that begins it anew, where there is one. */
  command?: string[];
}

/** How long a run has run. Nothing tells when one that isn't going came to a stop. */
export function secondsRun(record: StatusRecord | undefined, isGoing: boolean): number {
  if (!record) return 0;
  const going =
    isGoing && record.state === 'running' ? (Date.now() - Date.parse(record.updatedAt)) / 1000 : 0;
  return (record.seconds ?? 0) + Math.max(0, going);
}

/** What a run reads from the store besides its tasks' blobs. */
export interface Needs {
  blobs: string[];
  /** The cells that it has read or will, with its model pinned so. */
  cells(pin: Pin): AsyncIterable<WantedCells>;
}

export type StoredSpec = Spec & { createdAt: string };

/** The files in a run's folder. */
export interface Records {
  spec: StoredSpec;
  status: StatusRecord;
  /** By the models' indexes in the spec; null where a model could not be pinned. */
  pins: { pins: (Pin | null)[] };
  /** The keys of the shards behind the summary, and the parts of the grid that a race read. */
  shards: { keys: string[]; parts?: Part[] };
  /** The files that `predict` reads and writes. Only the client reads this record. */
  files: { data: DataSource & { file: string | string[] }; out: string };
  /** What `predict` learnt, with the hash of the scorer whose cells it suits. */
  fit: PredictionFit & { scorer: string };
  summary: Summary;
}

/** Where the newest pin of a model is kept, so that `plan` can count its cells without asking a worker, and a backend can know the model again. */
export function lastPinKey(model: ModelConfig): string {
  const { id, folder, revision, pool, dtype, chat, endpoint, servedName } = model;
  return pinKey(hashValue({ id, folder, revision, pool, dtype, chat, endpoint, servedName }));
}

export type KindName = 'sweep' | 'select' | 'predict';
export type AnswersBy = 'prompts' | 'fit' | 'none';

/** What a run's answers are. `compare`, a schedule and the dashboard go by this. */
export type Answers =
  /** Each prompt answers each example, by its own cell. */
  | { by: 'prompts' }
  /** Each row has one answer, which a fit makes of its cells. */
  | { by: 'fit'; rows(run: Run): AsyncIterable<AnsweredRows> }
  /** Most cells were never scored. */
  | { by: 'none' };

/** What differs between a sweep, a `select` and a `predict`. runs/kinds.ts finds a run's kind. */
export interface RunKind {
  name: KindName;
  /** The workflow that scores its cells and writes its summary. */
  workflow: KindName;
  answers: Answers;
  /** Whether it scores every prompt on every example, and so compares the calibrations, which need cells of their own. */
  wholeGrid: boolean;
  /** The calibration of its answers, which may need cells of its own. */
  calibration: Calibration;
  /** Refuses a model that doesn't suit the run, before any of its cells is scored or read. */
  checkModel?(cells: TaskCells): void;
  /** What it adds to the summary, from a result whose whole grid is measured. */
  extendSummary?(measured: MeasuredTask, result: TaskSummary['result']): Promise<Partial<Summary>>;
  /** All its cells, and how many are missing, where they are not those of its tasks. */
  countCells?(run: Run): Promise<{ total: number; missing: number }>;
  /** What `gc` must keep, where that is more than its tasks' cells. */
  needs?(run: Run): Promise<Needs>;
  /** Before it is resumed, on the client: refuses what would make `deliver` fail after all the scoring. */
  checkDelivery?(run: Run): Promise<void>;
  /** Its last step, on the client, once the run is completed. Gives what the command's result adds to the summary. */
  deliver?(run: Run, signal?: AbortSignal): Promise<object>;
  /** What `export` writes. */
  rows(run: Run, summary: Summary, level: 'prompts' | 'cells'): Promise<Rows>;
  report(run: Run, summary: Summary): Promise<Report>;
}

/** One run's records in a store. A `Catalog` finds and creates runs. */
export class Run {
  constructor(
    readonly store: Store,
    readonly id: string,
    readonly spec: StoredSpec,
    readonly kind: RunKind,
  ) {}

  /** Where the HTML report is, as a path or an S3 address. */
  get reportLocation(): string {
    return `${this.store.location}/${reportKey(this.id)}`;
  }

  get salt(): string | undefined {
    return this.spec.fresh ? this.id : undefined;
  }

  read<Name extends keyof Records>(name: Name): Promise<Records[Name] | undefined> {
    return readRecord(this.store, this.id, name);
  }

  write<Name extends keyof Records>(name: Name, record: Records[Name]): Promise<void> {
    return this.store.write(recordKey(this.id, name), record);
  }

  async summary(): Promise<Summary> {
    const summary = await this.read('summary');
    if (summary) return summary;
    const error = (await this.read('status').catch(unlessDamaged))?.error;
    if (error) throw new InputError(`The run ${this.id} has no results, since it failed. ${error}`);
    throw new InputError(
      `The run ${this.id} has no results yet. ${this.command('status')} shows where it stands, ` +
        `and ${this.command('resume')} finishes it.`,
    );
  }

  /** A command on this run, for a message. */
  command(name: string, ...flags: string[]): string {
    return this.store.command(name, this.id, ...flags);
  }

  /** A cancelled run keeps every failure that anyone knew of. */
  async setStatus(
    status: Omit<StatusRecord, 'updatedAt' | 'seconds'>,
    wasGoing = status.state !== 'running',
  ): Promise<void> {
    const last = await this.read('status').catch(unlessDamaged);
    const known = [...((status.state === 'cancelled' && last?.failures) || []), ...(status.failures ?? [])];
    const failures = groupBy(known, ({ model, task, message }) => [model, task, message]).map(([one]) => one);
    await this.write('status', {
      ...status,
      failures: failures.length > 0 ? failures : undefined,
      command: status.command ?? last?.command,
      updatedAt: new Date().toISOString(),
      seconds: secondsRun(last, wasGoing),
    });
  }

  async pins(): Promise<(Pin | null)[]> {
    return (await this.read('pins'))?.pins ?? this.spec.models.map(() => null);
  }

  async savePins(pins: (Pin | null)[]): Promise<void> {
    await this.write('pins', { pins });
    for (const [model, pin] of pins.entries()) {
      if (!pin) continue;
      await this.store.write(lastPinKey(this.spec.models[model]), pin);
      await saveCorrections(this.store, pin);
    }
  }

  async cells(result: ResultIndex, pin: Pin): Promise<TaskCells> {
    const cells = await taskCells(this.store, this.spec.tasks[result.task], pin, this.salt);
    this.kind.checkModel?.(cells);
    return cells;
  }
}

/** Refuses a run whose prompts don't each have an answer to each example. */
export function requirePromptAnswers({ id, kind: { answers } }: Run): void {
  if (answers.by === 'none')
    throw new InputError(`The run ${id} was a race, and lacks most cells. Run select with --exhaustive.`);
  if (answers.by === 'fit') {
    throw new InputError(
      `The run ${id} has one answer for each row, and none of each prompt. It compares only with another run of predict.`,
    );
  }
}
