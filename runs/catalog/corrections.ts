// What a pin has found of a revision's faults under scoring version 1, kept for the runs of that version.
import { SCORING_VERSION, type Pin } from '../../lib/backends/backend.js';
import { hashValue } from '../../lib/hash.js';
import { correctionsKey } from '../../lib/store/keys.js';
import { unlessDamaged, type Store } from '../../lib/store/store.js';

const keyOf = ({ revision, server }: Pin): string => correctionsKey(hashValue([revision, Boolean(server)]));

export async function saveCorrections(store: Store, pin: Pin): Promise<void> {
  if (pin.corrected) await store.write(keyOf(pin), { corrected: pin.corrected });
}

/** The pin that the same files would get today, as far as the store tells. Where it doesn't, the faults are `like`'s. */
export async function todaysPin(store: Store, pin: Pin, like?: Pin): Promise<Pin> {
  if (pin.scoringVersion) return pin;
  const known = await store.read<Pick<Pin, 'corrected'>>(keyOf(pin)).catch(unlessDamaged);
  return { ...pin, scoringVersion: SCORING_VERSION, corrected: (known ?? like)?.corrected };
}
