import { comparisonRules, type ComparisonRules } from '../../lib/comparison/comparison.js';
import type { Overrides } from '../../lib/config/load.js';
import { Place } from '../../lib/config/place.js';
import { count, keyName } from '../../lib/config/schema.js';
import { validate } from '../../lib/config/validate.js';
import { InputError } from '../../lib/errors.js';
import { resolvePath } from '../../lib/paths.js';
import { describeMissing } from '../../lib/report/tables/falls.js';
import type { Catalog } from '../catalog/catalog.js';
import { requirePromptAnswers } from '../catalog/run.js';
import { matchResults } from '../results/compare.js';
import type { Spec } from '../spec/spec.js';
import type { JobOptions } from '../start/options.js';
import { nightLineup } from './newest.js';
import type { NightPlan } from './night.js';
import { checkWebhookVariable, DEFAULT_WEBHOOK } from './webhook.js';

/** Ends a stuck night before the next one is due. */
const DEFAULT_MAX_HOURS = 23;

export interface ScheduleOptions extends Overrides, Partial<ComparisonRules>, Pick<JobOptions, 'onEvent'> {
  /** Names the schedule and its runs. */
  name: string;
  cron: string;
  /** An IANA name. Default: UTC. */
  timezone?: string;
  /** A run's id or name, resolved now. Default: each night is compared with the last one, and the best accepted level. */
  baseline?: string | false;
  /** Forgets the runs of all but the last so many nights. Default: it keeps all. */
  keep?: number | false;
  /** The control worker's variable that holds the address, or false for no alerts. Default: SPELLSWEEP_WEBHOOK_URL. */
  webhook?: string | false;
  maxHours?: number;
  /** A folder of the control worker's, which gets each night's metrics as TensorBoard's logs. */
  tensorboard?: string | false;
}

/** Checks a schedule's options, and gives the parts of its plan that need no store. */
export function scheduleSettings(options: ScheduleOptions): Omit<NightPlan, 'store' | 'spec'> {
  const { webhook = DEFAULT_WEBHOOK, maxHours = DEFAULT_MAX_HOURS, cron } = options;
  const [baseline, keep] = [
    options.baseline === false ? undefined : options.baseline,
    options.keep === false ? undefined : options.keep,
  ] as const;
  if (keep !== undefined) validate(count, { value: keep, place: new Place('--keep') });
  const schedule = validate(keyName, { value: options.name, place: new Place('--name') }).value;
  if (!(maxHours > 0 && maxHours <= 10_000))
    throw new InputError('--max-hours must be above 0, and 10000 at most.');
  const rules = comparisonRules(options);
  return {
    schedule,
    baseline,
    rules,
    maxHours,
    keep,
    tensorboard: options.tensorboard ? resolvePath('.', options.tensorboard) : undefined,
    cron,
    webhook: webhook === false ? undefined : checkWebhookVariable(webhook),
  };
}

/** Stores the spec that every night will run, and resolves the baseline. */
export async function planNights(
  catalog: Catalog,
  spec: Spec,
  settings: Omit<NightPlan, 'store' | 'spec'>,
): Promise<NightPlan> {
  const { store } = catalog;
  const { schedule: name, baseline, rules } = settings;
  return {
    ...settings,
    baseline: baseline === undefined ? undefined : await fitBaseline(catalog, baseline, spec, rules),
    store: store.ref,
    spec: await store.putBlob({ ...spec, name }),
    hasGlobs: spec.models.some(({ isGlob }) => isGlob) || undefined,
  };
}

/** Refuses now a baseline that would fail every night. */
async function fitBaseline(
  catalog: Catalog,
  idOrName: string,
  spec: Spec,
  rules: ComparisonRules,
): Promise<string> {
  const run = await catalog.open(idOrName);
  const summary = await run.read('summary');
  if (summary?.state !== 'completed') {
    throw new InputError(`The baseline ${run.id} is not completed. ${run.command('resume')} finishes it.`);
  }
  requirePromptAnswers(run);
  const [base, night] = [run.spec, spec].map((own) => ({
    spec: own,
    unfinished: [],
    lineup: nightLineup(own.models, summary.results, rules),
  }));
  const { missing } = matchResults(base, night, rules.pairs);
  if (missing.length === 0) return run.id;
  const problem = `The baseline ${run.id} has results that the config lacks. Choose a run with the config's tasks.`;
  throw new InputError([problem, ...missing.map(describeMissing)].join('\n  '));
}
