import pMap from 'p-map';
import { ExplainedError, InputError, messageOf, StoppedError } from '../../lib/errors.js';
import { sumOf } from '../../lib/lists.js';
import {
  EVERYTHING,
  isBlobKey,
  isDamagedKey,
  parseRunKey,
  recordKey,
  removedKey,
} from '../../lib/store/keys.js';
import { Lease } from '../../lib/store/leases.js';
import { isTemporary, type StoredFile } from '../../lib/store/objects.js';
import { parseShardKey } from '../../lib/store/shard-key.js';
import type { Store } from '../../lib/store/store.js';
import { unreadableCause, type Catalog } from '../catalog/catalog.js';
import type { AskServer } from '../catalog/state.js';
import { storedSchedules } from '../nightly/stored-schedule.js';
import type { Spec } from '../spec/spec.js';
import { logOf, type JobOptions, type StoreOptions } from '../start/options.js';
import { Needed } from './needed.js';

const HOUR_MS = 3_600_000;
const DEFAULT_GRACE_HOURS = 24;
const AT_ONCE = 8;

export interface GcOptions extends StoreOptions, Pick<JobOptions, 'onEvent' | 'signal'> {
  /** Deletes nothing, and says what it would. */
  dryRun?: boolean;
  /** Hours. A younger file stays, and a new run may still reuse its cells. Default: 24. */
  grace?: number;
}

export interface Collected {
  dryRun: boolean;
  /** Deleted, or in a dry run to be deleted. */
  files: number;
  /** The space that this frees. */
  bytes: number;
  /** In a versioned bucket, which frees none: the space that stays taken by old versions. */
  bytesInVersions?: number;
  /** Of the files that nothing needs, but that are younger than the grace. */
  bytesInGrace: number;
  /** The runs that are going. While there are any, all blobs stay, and so do the cells of those runs' models. */
  running: string[];
}

/** Deletes the files that no run and no schedule needs. `keepBlobs` is for a store that can't tell all that needs them. */
export async function collect(
  catalog: Catalog,
  options: GcOptions,
  askServer: AskServer,
  keepBlobs: boolean,
): Promise<Collected> {
  const { dryRun = false, grace = DEFAULT_GRACE_HOURS, signal } = options;
  if (!(grace >= 0)) throw new InputError('--grace must be a number of hours, from 0 up.');
  const { store } = catalog;
  const onWait = (holder: string): void =>
    logOf(options).info(`Waiting for a command (${holder}) that is starting a run or growing a pool.`);
  const lease = dryRun ? undefined : await Lease.take(store, 'gc', { onWait, signal });
  try {
    const files = await store.objects.inventory(EVERYTHING);
    const needed = await neededIn(catalog, askServer);
    const running = needed.running.map(({ id }) => id);
    // A running run stores blobs that only its workflow names.
    keepBlobs ||= running.length > 0;
    const unneeded = await garbageAmong(catalog, files, needed, keepBlobs, () => true);
    const [first, blobs] = await garbageAmong(catalog, files, needed, keepBlobs, (file) =>
      isOlder(file, grace),
    );
    const remove = async ({ key }: StoredFile): Promise<void> => {
      if (signal?.aborted) throw new StoppedError('gc was stopped. Repeat it to delete the rest.');
      lease?.check();
      await store.objects.remove(key);
    };
    // Blobs go last, so that a kill leaves no shard without its lists.
    for (const group of dryRun ? [] : [first, blobs]) await pMap(group, remove, { concurrency: AT_ONCE });
    const [bytes, unneededBytes] = [[first, blobs], unneeded].map((groups) =>
      sumOf(groups.flat(), (file) => file.bytes),
    );
    return {
      dryRun,
      files: first.length + blobs.length,
      ...(bytes > 0 && (await store.objects.keepsRemoved?.())
        ? { bytes: 0, bytesInVersions: bytes }
        : { bytes }),
      bytesInGrace: unneededBytes - bytes,
      running,
    };
  } finally {
    await lease?.release();
  }
}

/** With no grace the clocks don't matter. A temporary file may be a write under way, so it always gets an hour. */
function isOlder({ key, modified }: StoredFile, hours: number): boolean {
  const least = isTemporary(key) ? Math.max(hours, 1) : hours;
  return least === 0 || Date.now() - modified > least * HOUR_MS;
}

async function neededIn(catalog: Catalog, askServer: AskServer): Promise<Needed> {
  const { store } = catalog;
  const needed = new Needed(store);
  const { runs, unreadable } = await catalog.list();
  const refuse = (id: string, error: unknown): never => {
    throw new ExplainedError(
      `Nothing was deleted, since gc can't tell what the run ${id} needs. ${messageOf(error)} ` +
        `To give that run up, use ${store.command('rm', id)}.`,
    );
  };
  for (const { id, error } of unreadable) refuse(id, error);
  for (const run of runs) {
    const error = await needed.addRun(run, askServer).catch(unreadableCause);
    if (error && !(await catalog.wasRemoved(run.id))) refuse(run.id, error);
  }
  return needed;
}

/** The files that can go, with the blobs apart. What stays only because it is young still keeps its own blobs. */
async function garbageAmong(
  catalog: Catalog,
  files: StoredFile[],
  ofRuns: Needed,
  keepBlobs: boolean,
  isOld: (file: StoredFile) => boolean,
): Promise<[StoredFile[], StoredFile[]]> {
  const { store } = catalog;
  const needed = new Needed(store);
  const keys = new Set(files.map(({ key }) => key));
  const isLeftOver = ({ key }: StoredFile): boolean => {
    const id = parseRunKey(key)?.id;
    if (id && keys.has(removedKey(id)) && !keys.has(recordKey(id, 'spec'))) return true;
    return isDamagedKey(key) || isTemporary(key);
  };
  const first = files.filter((file) => isLeftOver(file) && isOld(file));
  for (const file of files) {
    const shard = !isLeftOver(file) && parseShardKey(file.key);
    if (!shard) continue;
    if (ofRuns.keys.has(file.key) || !isOld(file) || (await ofRuns.mayBeReused(shard)))
      needed.addShard(shard);
    else first.push(file);
  }
  if (keepBlobs) return [first, []];
  await addSchedules(store, needed);
  const isSpare = ({ key }: StoredFile) => isBlobKey(key) && !ofRuns.keys.has(key) && !needed.keys.has(key);
  return [first, files.filter((file) => isSpare(file) && isOld(file))];
}

async function addSchedules(store: Store, needed: Needed): Promise<void> {
  for (const { spec } of (await storedSchedules(store)).flatMap(({ plans }) => plans)) {
    needed.addBlobs([spec]);
    needed.addSpec(await store.getBlob<Spec>(spec));
  }
}
