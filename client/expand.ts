import { CONTROL_QUEUE, poolQueue } from '../activities/queues.js';
import { resolveStore } from '../lib/config/store-address.js';
import type { Prompt } from '../lib/config/types.js';
import { hashValue } from '../lib/hash.js';
import type { Store } from '../lib/store/store.js';
import { grow } from '../runs/expand/grow.js';
import type { ExpandOptions } from '../runs/expand/options.js';
import type { Dropped, ExpansionPlan, Generators, LocalModel } from '../runs/expand/plan.js';
import { chooseGenerators, makePlan } from '../runs/expand/prepare.js';
import { logOf, starting, type JobOptions, type StoreOptions } from '../runs/start/options.js';
import type { ExpandInput, ExpandOutcome } from '../workflows/expand.js';
import { expansionQuery } from '../workflows/progress.js';
import { follow, withCluster, type Cluster } from './temporal/cluster.js';
import { findWorkers, missingWorkerWarnings } from './temporal/pools.js';

export interface Expansion {
  /** The seeds, then step 1's prompts, then step 2's. */
  prompts: Prompt[];
  /** How many outputs were not kept, by reason. */
  dropped: Dropped;
  generations: { total: number; computed: number; reused: number };
  generators: Generators;
}

/**
 * Grows seed prompts into a pool by paraphrase and backtranslation, generating only what the store lacks.
 * `seeds` may also be a built-in task's name or a prompt file's path.
 */
export async function expand(
  seeds: Prompt[] | string,
  options: ExpandOptions & JobOptions & StoreOptions = {},
): Promise<Expansion> {
  const chosen = chooseGenerators(options);
  const plan = await makePlan(seeds, options);
  // An expansion has no run that would tell `gc` of its blobs.
  return starting(options, async (start) => {
    const expansion = await expandIn(await start.open(resolveStore(options.store)), plan, chosen, options);
    await start.end();
    return expansion;
  });
}

async function expandIn(
  store: Store,
  plan: ExpansionPlan,
  chosen: Generators<LocalModel>,
  options: ExpandOptions & JobOptions,
): Promise<Expansion> {
  const input = { store: store.ref, plan: await store.putBlob(plan), generators: chosen };
  const log = logOf(options);
  log.info(`Expanding ${plan.seeds.length} seed(s) ${describeSteps(chosen)}.`);
  if (/nllb/i.test(chosen.translator?.id ?? ''))
    log.warn(
      "NLLB's weights are licensed CC-BY-NC-4.0, for non-commercial use. --translator names another model.",
    );

  const { generators, computed } = await withCluster(options, (cluster) => generate(cluster, input, options));
  const { prompts, dropped, generations: total } = await grow(store, plan, generators);
  options.onEvent?.({ type: 'progress', unit: 'generations', cells: { total, done: total } });
  return { prompts, dropped, generations: { total, computed, reused: total - computed }, generators };
}

function describeSteps({ paraphraser, translator }: Generators<LocalModel>): string {
  const steps = [
    paraphraser && `by paraphrase with ${paraphraser.id}`,
    translator && `by backtranslation with ${translator.id}`,
  ];
  return steps.filter(Boolean).join(' and ');
}

/** Starts the workflow, or attaches to the same one where it is running, and waits for it. */
async function generate(
  cluster: Cluster,
  given: Omit<ExpandInput, 'queue'>,
  options: ExpandOptions & JobOptions,
): Promise<ExpandOutcome> {
  const pool = cluster.local?.pool ?? options.pool ?? 'default';
  const input: ExpandInput = { ...given, queue: poolQueue(pool) };
  const handle = await cluster.client.workflow.start('expand', {
    workflowId: `expand-${hashValue(input)}`,
    taskQueue: CONTROL_QUEUE,
    workflowIdConflictPolicy: 'USE_EXISTING',
    args: [input],
  });
  if (!cluster.local) {
    const needsPool = Object.values(given.generators).some((model) => model && !('endpoint' in model));
    const workers = await findWorkers(cluster.client, needsPool ? [pool] : []);
    for (const warning of missingWorkerWarnings(workers)) logOf(options).warn(warning);
  }
  const poll = async (): Promise<void> => {
    const { total, done } = await handle.query(expansionQuery);
    // A finished round is not the end: the next one raises the total.
    if (done < total) options.onEvent?.({ type: 'progress', unit: 'generations', cells: { total, done } });
  };
  return follow<ExpandOutcome>(cluster, handle, {
    signal: options.signal,
    poll,
    stopped: 'The expansion was stopped. Its generations are kept: repeat the command to go on.',
    detached: 'The expansion goes on. Repeat the command to wait for its pool.',
  });
}
