import pMap from 'p-map';
import { isPresent } from '../../lib/lists.js';
import { modelName, type ModelConfig } from '../../lib/config/types.js';
import { InputError } from '../../lib/errors.js';
import type { Catalog } from '../catalog/catalog.js';
import type { Run } from '../catalog/run.js';
import { newWorkflowId } from '../catalog/state.js';
import { resultsOf, type Spec } from '../spec/spec.js';
import { sortMatches, withUniqueNames, type Match } from '../start/globs.js';
import { pastNight, type PastNight } from './history.js';
import { followedGlobs } from './newest.js';
import { earlierRuns, hadOtherConfig, writeNight, type Night, type NightPlan } from './night.js';

/** Records a night and creates its run. `matches` has a list for each glob. While they match nothing, there is no run. */
export async function beginNight(
  catalog: Catalog,
  plan: NightPlan,
  night: Night,
  matches: Match[][] = [],
  firing?: string,
): Promise<{ run?: Run; night: Night }> {
  const { store } = catalog;
  const frozen = await store.getBlob<Spec>(plan.spec);
  const globs = frozen.models.filter(({ isGlob }) => isGlob);
  const found = matches.map(sortMatches);
  const notes = found.flatMap(({ models, notes }, index) =>
    models.length > 0 ? notes : [`${globs[index].id} matches no checkpoint.`, ...notes],
  );
  const all = withUniqueNames(
    frozen.models.flatMap((model) => (model.isGlob ? found[globs.indexOf(model)].models : model)),
  );
  const begun: Night = { ...night, notes: notes.length > 0 ? notes : undefined, config: plan.spec };
  const [last] = await earlierRuns(store, night);
  if (last && (await hadOtherConfig(store, begun, last))) begun.configChanged = true;

  if (resultsOf({ ...frozen, models: all }).length === 0) {
    const past = await pastNights(catalog, begun);
    if (past.some(({ config, scored }) => config === plan.spec && scored.length > 0))
      throw new InputError([...notes, 'Earlier nights found some.'].join(' '));
    return { night: { ...begun, outcome: 'waiting' } };
  }
  const models = frozen.fresh && globs.length > 0 ? withoutOld(all, await pastNights(catalog, night)) : all;
  const run = await catalog.create(night.run, { ...frozen, models });
  await run.setStatus({
    state: 'running',
    store: store.location,
    workflow: await newWorkflowId(run),
    firing,
  });
  await writeNight(store, begun);
  return { run, night: begun };
}

/** A fresh night reuses no cell, so it would take ever longer if it scored every old checkpoint again. */
function withoutOld(models: ModelConfig[], past: PastNight[]): ModelConfig[] {
  const scored = new Set(past.flatMap((night) => night.scored));
  const steps = past.toReversed().flatMap(({ checkpoints }) => checkpoints);
  const newest = followedGlobs(models, steps).map((followed) => followed.newest);
  return models.filter(
    (model) => !model.glob || !scored.has(modelName(model)) || newest.includes(modelName(model)),
  );
}

/** The latest first. */
async function pastNights({ store }: Catalog, night: Night): Promise<PastNight[]> {
  const found = await pMap(await earlierRuns(store, night), (id) => pastNight(store, id), { concurrency: 8 });
  return found.filter(isPresent);
}
