import type { Conclusion } from '../lib/runs/conclude.js';
import { concludeRace, nextRound, type Round } from '../lib/selection/race-run.js';
import type { RunRef, Stores } from './stores.js';

export type { Round };

export interface SelectionActivities {
  nextRound(ref: RunRef): Promise<Round | null>;
  concludeRace(ref: RunRef, conclusion: Omit<Conclusion, 'final'>): Promise<number>;
}

export function createSelectionActivities(stores: Stores): SelectionActivities {
  return {
    nextRound: async (ref) => nextRound(await stores.run(ref)),
    concludeRace: async (ref, conclusion) => concludeRace(await stores.run(ref), conclusion),
  };
}
