import { loadConfig } from '../../lib/config/load.js';
import { resolveStore } from '../../lib/config/store-address.js';
import type { StoreOptions } from '../results.js';
import type { Check } from './check.js';
import { checkMachine } from './machine.js';
import { checkStore } from './store.js';
import { checkTemporal } from './temporal.js';

export interface DoctorOptions extends StoreOptions {
  /** A config whose store and pools to check. */
  config?: string;
  /** Pools to check, in place of the config's. */
  pools?: string[];
}

export interface Diagnosis {
  ok: boolean;
  checks: Check[];
}

/** Checks what a run needs. It builds and creates nothing. */
export async function doctor({ config: file, pools, store }: DoctorOptions = {}): Promise<Diagnosis> {
  const config = file === undefined ? undefined : await loadConfig(file, { store });
  const location = config?.store ?? resolveStore(store);
  const groups = await Promise.all([
    checkMachine(),
    checkStore(location),
    checkTemporal(pools ?? config?.models.map(({ pool }) => pool) ?? [], pools !== undefined),
  ]);
  const checks = groups.flat();
  return { ok: checks.every(({ ok }) => ok), checks };
}
