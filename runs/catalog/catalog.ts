import pMap from 'p-map';
import { InputError } from '../../lib/errors.js';
import { hashValue } from '../../lib/hash.js';
import { distinct, isPresent } from '../../lib/lists.js';
import { parseRunKey, recordKey, removedKey, runPrefix, runsPrefix } from '../../lib/store/keys.js';
import { DamagedError, FormatError, unlessDamaged, type Store } from '../../lib/store/store.js';
import { identityOf, type Spec } from '../spec/spec.js';
import { damagedRecord, readRecord } from './records.js';
import { Run, type RunKind, type StatusRecord, type StoredSpec } from './run.js';

/** What follows the name in the id of a run, or of a night. */
const ID_ENDING = /-(\d{8}-\d{6}-[\da-f]{4}|[\da-f]{6})$/;

/** A run whose spec can't be read, with what its id and its other files tell of it. */
export interface UnreadableRun {
  id: string;
  name: string;
  /** It was created then, or before. Absent where nothing tells. */
  createdAt?: string;
  error: Error;
}

/** The runs of a store. `catalogOf` in runs/kinds.ts makes one that knows every kind. */
export class Catalog {
  constructor(
    readonly store: Store,
    private readonly kindOf: (spec: Spec) => RunKind,
  ) {}

  async find(id: string): Promise<Run | undefined> {
    const spec = await readRecord<StoredSpec>(this.store, id, 'spec');
    return spec && new Run(this.store, id, spec, this.kindOf(spec));
  }

  /** The ids that have any record, in the alphabet's order. */
  async ids(prefix = ''): Promise<string[]> {
    const keys = await this.store.objects.list(runsPrefix(prefix));
    return distinct(keys.map(parseRunKey).flatMap((file) => (file?.isRecord ? file.id : []))).sort();
  }

  /** The runs whose id starts with `prefix`, oldest first, and apart from them those that can't be read. */
  async list(prefix = ''): Promise<{ runs: Run[]; unreadable: UnreadableRun[] }> {
    const inspected = await pMap(await this.ids(prefix), (id) => this.inspect(id), { concurrency: 16 });
    const found = inspected.filter(isPresent);
    const runs = found.filter((run) => run instanceof Run);
    return {
      runs: runs.sort((a, b) => a.spec.createdAt.localeCompare(b.spec.createdAt)),
      unreadable: found.filter((run) => 'error' in run),
    };
  }

  /** The latest run whose id starts with `prefix`, and that `matches`. */
  async latest(prefix: string, matches: (run: Run) => boolean): Promise<Run | undefined> {
    const { runs, unreadable } = await this.list(prefix);
    return latestOf(runs.filter(matches), unreadable);
  }

  /** Opens a run by its id, the latest run of a name, or with neither the latest of all. */
  async open(idOrName = ''): Promise<Run> {
    const { runs = [], unreadable = [] } = /^[\w.-]*$/.test(idOrName) ? await this.list(idOrName) : {};
    const damaged = unreadable.find(({ id }) => id === idOrName);
    if (damaged) throw damaged.error;
    const isNamed = ({ name }: { name: string }): boolean => !idOrName || name === idOrName;
    const found =
      runs.find(({ id }) => id === idOrName) ??
      latestOf(
        runs.filter(({ spec }) => isNamed(spec)),
        unreadable.filter(isNamed),
      );
    if (found) return found;
    const which = idOrName ? `run "${idOrName}"` : 'run yet';
    throw new InputError(
      `The store ${this.store.location} has no ${which}. ${this.store.command('runs')} lists what it has.`,
    );
  }

  /** Creates the run, or opens it where it exists. */
  async create(id: string, spec: Spec): Promise<Run> {
    const found = await this.find(id);
    if (found) return found;
    const run = new Run(this.store, id, { ...spec, createdAt: new Date().toISOString() }, this.kindOf(spec));
    await run.write('spec', run.spec);
    return run;
  }

  /**
   * The run that a spec continues or begins. A run that is completed, damaged or removed is never written again,
   * so the same spec then gets the next id. Two commands that start at once arrive at the same one.
   */
  async runFor(spec: Spec): Promise<Run> {
    for (let repeat = 0; ; repeat++) {
      const id = `${spec.name}-${hashValue([identityOf(spec), repeat]).slice(0, 6)}`;
      const run = await this.unfinished(id, spec).catch(unlessDamaged);
      // Six digits can collide.
      if (run && hashValue(identityOf(run.spec)) === hashValue(identityOf(spec))) return run;
    }
  }

  /** The run is gone once its spec is. If this is killed after that, `gc` deletes the rest. */
  async remove(id: string): Promise<void> {
    const { store } = this;
    await store.write(removedKey(id), { removedAt: new Date().toISOString() });
    await store.objects.remove(recordKey(id, 'spec'));
    for (const key of await store.objects.list(runPrefix(id))) await store.objects.remove(key);
  }

  async wasRemoved(id: string): Promise<boolean> {
    return (await this.store.objects.list(removedKey(id))).length > 0;
  }

  private async unfinished(id: string, spec: Spec): Promise<Run | undefined> {
    // A fresh run's cells go by its id, and may outlive it.
    if (await this.wasRemoved(id)) return undefined;
    const status = await readRecord<StatusRecord>(this.store, id, 'status');
    if (status?.state === 'completed' && !status.unwritten) return undefined;
    const run = await this.create(id, spec);
    // Its workflow begins by reading these, and would fail on damaged ones.
    await run.pins();
    return run;
  }

  private async inspect(id: string): Promise<Run | UnreadableRun | undefined> {
    const found = await this.find(id).catch(unreadableCause);
    if (found instanceof Run) return found;
    if (!found && (await this.wasRemoved(id))) return undefined;
    const read = (name: string) =>
      readRecord<{ createdAt?: string; updatedAt?: string }>(this.store, id, name).catch(() => undefined);
    return {
      id,
      name: id.replace(ID_ENDING, ''),
      createdAt: (await read('summary'))?.createdAt ?? (await read('status'))?.updatedAt,
      error: found ?? damagedRecord(this.store, id, 'spec'),
    };
  }
}

/** For `catch`: gives the error where it concerns one file, and not the whole store. */
export function unreadableCause(error: unknown): Error {
  if (error instanceof DamagedError || error instanceof FormatError) return error;
  throw error;
}

/** An older run must never pass for the latest because a newer one can't be read. */
function latestOf(runs: Run[], unreadable: UnreadableRun[]): Run | undefined {
  const latest = runs.at(-1);
  const newer = unreadable.find(
    ({ createdAt }) => !latest || !createdAt || createdAt > latest.spec.createdAt,
  );
  if (!newer) return latest;
  if (!latest) throw newer.error;
  throw new InputError(
    `The latest run may be ${newer.id}, which can't be read. To use another, give its id, such as ${latest.id}. ` +
      newer.error.message,
  );
}
