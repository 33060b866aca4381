import type { Store } from '../lib/store/store.js';
import { Catalog } from './catalog/catalog.js';
import type { RunKind } from './catalog/run.js';
import { predictKind } from './predict/kind.js';
import { selectKind } from './select/kind.js';
import type { Spec } from './spec/spec.js';
import { sweepKind } from './sweep/kind.js';

/** The one place that works out a run's kind. It reads fields that specs already have, so no run's id depends on it. */
function kindOf(spec: Spec): RunKind {
  if (spec.selection) return selectKind(spec.selection);
  if (spec.prediction) return predictKind(spec.prediction);
  return sweepKind;
}

export function catalogOf(store: Store): Catalog {
  return new Catalog(store, kindOf);
}
