import pMap from 'p-map';
import { InputError } from '../errors.js';
import { hashValue } from '../hash.js';
import type { Store } from '../store/store.js';
import { Run, runKey } from './run.js';
import type { Spec } from './spec.js';
import type { StatusRecord } from './status-record.js';

const SPEC_KEY = /^v1\/runs\/([^/]+)\/spec\.json$/;

/** The runs whose id starts with `prefix`, oldest first. */
export async function listRuns(store: Store, prefix = ''): Promise<Run[]> {
  const ids = (await store.objects.list(`v1/runs/${prefix}`)).flatMap((key) => SPEC_KEY.exec(key)?.[1] ?? []);
  const runs = await pMap(ids, (id) => Run.find(store, id), { concurrency: 16 });
  return runs.flatMap((run) => run ?? []).sort((a, b) => a.spec.createdAt.localeCompare(b.spec.createdAt));
}

/** Finds a run by its id, the latest run of a name, or with neither the latest of all. */
export async function findRun(store: Store, idOrName = ''): Promise<Run> {
  const runs = /^[\w.-]*$/.test(idOrName) ? await listRuns(store, idOrName) : [];
  const found =
    runs.find(({ id }) => id === idOrName) ??
    runs.findLast(({ spec }) => !idOrName || spec.name === idOrName);
  if (found) return found;
  const which = idOrName ? `run "${idOrName}"` : 'run yet';
  throw new InputError(`The store ${store.location} has no ${which}. \`spellsweep runs\` lists what it has.`);
}

/**
 * The run that a spec continues or begins. A completed run is never written again, so the same spec then gets
 * the next id; two commands at once arrive at the same one.
 */
export async function runFor(store: Store, spec: Spec): Promise<Run> {
  for (let repeat = 0; ; repeat++) {
    const id = `${spec.name}-${hashValue([spec, repeat]).slice(0, 6)}`;
    if ((await store.read<StatusRecord>(runKey(id, 'status.json')))?.state === 'completed') continue;
    const run = await Run.create(store, id, spec);
    // Six digits can collide.
    if (hashValue({ ...run.spec, createdAt: undefined }) === hashValue(spec)) return run;
  }
}
