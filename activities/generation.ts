import type { Engine } from '../lib/engine/engine.js';
import type { Stores } from './stores.js';

export function createGenerationActivities(stores: Stores, engine: Engine): object {
  void [stores, engine];
  return {};
}
