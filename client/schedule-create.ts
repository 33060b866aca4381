import { ScheduleAlreadyRunning, type Client } from '@temporalio/client';
import { CONTROL_QUEUE } from '../activities/queues.js';
import type { ComparisonRules } from '../lib/comparison/comparison.js';
import { matchResults } from '../lib/comparison/match-results.js';
import { comparisonRules } from '../lib/comparison/rules.js';
import { describeMissing } from '../lib/comparison/wording.js';
import type { Overrides } from '../lib/config/load.js';
import { Place } from '../lib/config/place.js';
import { keyName } from '../lib/config/schema.js';
import { validate } from '../lib/config/validate.js';
import { InputError } from '../lib/errors.js';
import type { NightPlan } from '../lib/nightly/night.js';
import { checkWebhookVariable, DEFAULT_WEBHOOK } from '../lib/nightly/webhook.js';
import { findRun } from '../lib/runs/catalog.js';
import type { Spec } from '../lib/runs/spec.js';
import type { Store } from '../lib/store/store.js';
import { logOf, type JobOptions } from './events.js';
import { findWorkers, missingWorkerWarnings } from './pools.js';
import { prepare } from './run.js';
import { entryOf, type ScheduleEntry } from './schedule-entry.js';
import {
  openSchedule,
  scheduleNames,
  soon,
  withScheduleServer,
  type ScheduleMemo,
} from './schedule-server.js';

/** A night that the server was down for is made up in the morning, but not just before the next. */
const CATCH_UP = '12h';
/** Ends a stuck night before the next one is due. */
const DEFAULT_MAX_HOURS = 23;
const CRON_HELP = 'Give minute, hour, day, month and weekday in quotes, as in --cron "0 3 * * *".';

export interface ScheduleOptions extends Overrides, Partial<ComparisonRules>, Pick<JobOptions, 'onEvent'> {
  /** Names the schedule and its runs. */
  name: string;
  cron: string;
  /** An IANA name. Default: UTC. */
  timezone?: string;
  /** A run's id or name, resolved now. Default: each night is compared with the last completed one. */
  baseline?: string;
  /** The control worker's variable that holds the address, or false for no alerts. Default: SPELLSWEEP_WEBHOOK_URL. */
  webhook?: string | false;
  maxHours?: number;
}

/** Schedules a config's sweep. Its data and prompts are frozen now; its models are resolved at each firing. */
export async function createSchedule(config: string, options: ScheduleOptions): Promise<ScheduleEntry> {
  const { webhook = DEFAULT_WEBHOOK, maxHours = DEFAULT_MAX_HOURS } = options;
  const name = validate(keyName, { value: options.name, place: new Place('--name') }).value;
  if (!(maxHours > 0 && maxHours <= 10_000))
    throw new InputError('--max-hours must be above 0, and 10000 at most.');
  const rules = comparisonRules(options);
  const variable = webhook === false ? undefined : checkWebhookVariable(webhook);
  return withScheduleServer(async (client) => {
    const { store, spec } = await prepare(config, options);
    const baseline =
      options.baseline === undefined ? undefined : await fitBaseline(store, options.baseline, spec, rules);
    const blob = await store.putBlob({ ...spec, name });
    const plan = {
      schedule: name,
      store: store.ref,
      spec: blob,
      baseline,
      rules,
      maxHours,
      webhook: variable,
    };
    await register(client, plan, options);
    const entry = await entryOf(client, await openSchedule(client, name));
    if (entry.next === null) {
      await client.schedule.getHandle(name).delete();
      throw new InputError(`--cron "${options.cron}" names no time in the future. ${CRON_HELP}`);
    }
    await soon(async () => (await scheduleNames(client)).includes(name));
    const pools = spec.models.map(({ pool }) => pool);
    for (const warning of missingWorkerWarnings(await findWorkers(client, pools)))
      logOf(options).warn(warning);
    if (!spec.fresh)
      logOf(options).info('An unchanged model reuses its cells. Set `fresh: true` to score it every night.');
    return entry;
  });
}

/** Refuses now a baseline that would fail every night. */
async function fitBaseline(
  store: Store,
  idOrName: string,
  spec: Spec,
  { pairs }: ComparisonRules,
): Promise<string> {
  const run = await findRun(store, idOrName);
  if ((await run.read('summary'))?.state !== 'completed') {
    throw new InputError(
      `The baseline ${run.id} is not completed. \`spellsweep resume ${run.id}\` finishes it.`,
    );
  }
  if (run.spec.selection?.raced)
    throw new InputError(`The baseline ${run.id} was a race, and lacks most cells. Choose a sweep.`);
  const { missing } = matchResults({ spec: run.spec, unfinished: [] }, { spec, unfinished: [] }, pairs);
  if (missing.length === 0) return run.id;
  const problem = `The baseline ${run.id} has results that the config lacks. Choose a run with the config's tasks.`;
  throw new InputError([problem, ...missing.map(describeMissing)].join('\n  '));
}

async function register(client: Client, plan: NightPlan, { cron, timezone }: ScheduleOptions): Promise<void> {
  const { schedule: name } = plan;
  try {
    await client.schedule.create({
      scheduleId: name,
      spec: { cronExpressions: [cron], timezone },
      action: {
        type: 'startWorkflow',
        workflowType: 'nightly',
        workflowId: name,
        taskQueue: CONTROL_QUEUE,
        args: [plan],
      },
      policies: { overlap: 'SKIP', catchupWindow: CATCH_UP },
      memo: { spellsweep: { cron } } satisfies ScheduleMemo,
    });
  } catch (error) {
    if (error instanceof ScheduleAlreadyRunning) {
      throw new InputError(
        `There is already a schedule "${name}". Choose another --name, or run \`spellsweep schedule delete ${name}\` first.`,
      );
    }
    // The SDK's sign that the server refused the times.
    if (!(error instanceof TypeError)) throw error;
    throw new InputError(
      timezone && /time zone|location/i.test(error.message)
        ? `--timezone "${timezone}" is unknown. Give an IANA name, such as Europe/Paris or UTC.`
        : `--cron "${cron}" is not valid (${error.message}). ${CRON_HELP}`,
    );
  }
}
