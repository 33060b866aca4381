import type { Summary } from '../lib/analysis/summary.js';
import { resolveStore } from '../lib/config/store-address.js';
import { InputError } from '../lib/errors.js';
import { findRun } from '../lib/runs/catalog.js';
import type { Run } from '../lib/runs/run.js';
import { Store } from '../lib/store/store.js';

export interface StoreOptions {
  /** A folder or an `s3://` address. Default: SPELLSWEEP_STORE, else `.spellsweep`. */
  store?: string;
}

export async function openRun(idOrName: string | undefined, options: StoreOptions): Promise<Run> {
  return findRun(await Store.open(resolveStore(options.store)), idOrName);
}

export async function summaryOf(run: Run): Promise<Summary> {
  const summary = await run.read('summary');
  if (summary) return summary;
  throw new InputError(
    `The run ${run.id} has no results yet. \`spellsweep status ${run.id}\` shows where it stands, ` +
      `and \`spellsweep resume ${run.id}\` finishes it.`,
  );
}

/** The results of a run, by its id or its name. */
export async function readSummary(idOrName: string, options: StoreOptions = {}): Promise<Summary> {
  return summaryOf(await openRun(idOrName, options));
}
