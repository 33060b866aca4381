import { hashValue } from '../../lib/hash.js';
import { unlessDamaged } from '../../lib/store/store.js';
import type { Catalog } from '../catalog/catalog.js';
import { identityOf, type Spec } from '../spec/spec.js';
import { readNight, type Night } from './night.js';

/** Whether an earlier night of the same schedule had another config than this night, whose run has this spec. */
export async function hadOtherConfig(
  catalog: Catalog,
  night: Night,
  spec: Spec,
  earlier: string,
): Promise<boolean> {
  const { config } = (await readNight(catalog.store, { ...night, run: earlier }).catch(unlessDamaged)) ?? {};
  if (config && night.config) return config !== night.config;
  const run = await catalog.find(earlier).catch(unlessDamaged);
  return run !== undefined && fixedPart(run.spec) !== fixedPart(spec);
}

/** What a glob matches changes from night to night. */
function fixedPart(spec: Spec): string {
  return hashValue(
    identityOf({ ...spec, models: spec.models.filter(({ glob, isGlob }) => !glob && !isGlob) }),
  );
}
