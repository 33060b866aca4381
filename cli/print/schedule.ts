import type { ScheduleDetails, Triggered } from '../../client/schedules.js';
import type { ScheduleEntry } from '../../client/temporal/schedule-entry.js';
import { count, counted, toMinute } from '../../lib/wording.js';
import { outdatedSchedule } from '../../runs/nightly/upgrade.js';
import { formatRows } from './table.js';

export function formatSchedules(entries: ScheduleEntry[]): string {
  if (entries.length === 0) return 'No schedules yet. `spellsweep schedule create` makes one.';
  const rows = entries.map(({ name, cron, timezone, paused, next, last }) => [
    name,
    cron,
    timezone,
    paused ? 'paused' : next ? toMinute(next) : 'never',
    last?.run ?? '–',
    last?.outcome ?? '–',
  ]);
  const table = formatRows([['Schedule', 'Cron', 'Zone', 'Next (UTC)', 'Last run', 'Outcome'], ...rows]);
  const outdated = entries.filter((entry) => entry.outdated).map(({ name }) => outdatedSchedule(name));
  const notes = entries.flatMap((entry) => notesOn(entry).map((note) => `${entry.name}: ${note}`));
  return [table, [...outdated, ...notes].join('\n')].filter(Boolean).join('\n\n');
}

function notesOn({ last, skipped, missed }: ScheduleEntry): string[] {
  const problem = last?.webhook?.error;
  return [
    ...(last?.findings ?? []),
    ...(last?.notes ?? []),
    ...(problem ? [`Alerts are not being delivered. ${problem}`] : []),
    ...(skipped > 0
      ? [`${counted(skipped, 'firing')} skipped so far, while an earlier one was running.`]
      : []),
    ...(missed > 0 ? [`${counted(missed, 'firing')} missed so far, while the server was down.`] : []),
  ];
}

export function formatCreated(entry: ScheduleEntry): string {
  const { baseline, store, webhook } = entry;
  return [
    `${formatSchedules([entry])}\n`,
    `Each night is stored in ${store} and compared with ${baseline ?? 'the last completed night'}.`,
    'The config, data and prompts are frozen as they are now; models are resolved anew each night.',
    webhook ? `Alerts go to the address in the control worker's ${webhook}.` : 'No alerts are sent.',
  ].join('\n');
}

export function formatDetails(details: ScheduleDetails): string {
  const { config, store, models, fresh, baseline, pairs, maxDrop, maxHours, keep, webhook } = details;
  const settings = [
    ['Frozen from', config ?? 'not recorded'],
    ['Store', store],
    ['Models', models.join(', ')],
    ['Cells', fresh ? 'scored anew each night' : 'reused while a model is unchanged'],
    ['Compared with', baseline ?? 'the last completed night'],
    ...(pairs ? [['Pairs', pairs.map((pair) => pair.join(' = ')).join(', ')]] : []),
    ['Largest drop', String(maxDrop)],
    ['Time limit', `${maxHours} h`],
    ['Runs kept', keep === null ? 'all' : `the last ${count(keep)}`],
    ['Alerts', webhook ? `to the address in ${webhook}` : 'none'],
  ];
  const tasks = details.tasks.map(({ task, examples, prompts, source }) => [
    task,
    count(examples),
    count(prompts),
    source,
  ]);
  return [
    formatSchedules([details]),
    formatRows(settings),
    formatRows([['Task', 'Examples', 'Prompts', 'Data'], ...tasks], [1, 2]),
  ].join('\n\n');
}

export function formatTriggered({ started, run, store }: Triggered): string {
  const news = started ? `Started ${run}` : `Skipped, since firings never overlap: ${run} is still running`;
  return `${news}, in ${store}.`;
}
