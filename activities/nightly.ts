import type { Stores } from './stores.js';

export function createNightlyActivities(stores: Stores): object {
  void [stores];
  return {};
}
