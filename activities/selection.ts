import type { Stores } from './stores.js';

export function createSelectionActivities(stores: Stores): object {
  void [stores];
  return {};
}
