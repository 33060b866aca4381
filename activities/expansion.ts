import type { Stores } from './stores.js';

export function createExpansionActivities(stores: Stores): object {
  void [stores];
  return {};
}
