import { InputError } from '../../lib/errors.js';
import { distinct } from '../../lib/lists.js';
import { acceptedKey } from '../../lib/store/keys.js';
import { unlessDamaged, type Store } from '../../lib/store/store.js';
import { readRecord } from '../catalog/records.js';
import type { StatusRecord } from '../catalog/run.js';
import { nightsIn, readNight, type Night } from './night.js';

/** The nights that `schedule accept` made the level, the oldest first. */
export async function acceptedNights(store: Store, schedule: string): Promise<string[]> {
  return (await store.read<{ runs: string[] }>(acceptedKey(schedule)).catch(unlessDamaged))?.runs ?? [];
}

export async function acceptNight(store: Store, { schedule, run }: Night): Promise<void> {
  await store.write(acceptedKey(schedule), {
    runs: distinct([...(await acceptedNights(store, schedule)), run]),
  });
}

/** The last night that has ended with all its results. */
export async function nightToAccept(store: Store, schedule: string): Promise<Night> {
  for (const name of (await nightsIn(store, schedule)).reverse()) {
    const night = await readNight(store, name).catch(unlessDamaged);
    const status = await readRecord<StatusRecord>(store, name.run, 'status').catch(unlessDamaged);
    if (night && night.outcome !== 'running' && status?.state === 'completed') return night;
  }
  throw new InputError(
    `${schedule} has no completed night to accept. \`spellsweep schedule trigger ${schedule}\` starts one.`,
  );
}

/** Whether later nights may be measured against one whose run is completed. A fall may hide in one that has no verdict. */
export function canBeBase({ outcome, accepted }: Pick<Night, 'outcome'> & { accepted?: boolean }): boolean {
  return accepted || !['failed', 'cancelled', 'running'].includes(outcome);
}
