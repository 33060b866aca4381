import type { Triggered } from '../../client/schedules.js';
import type { ScheduleEntry } from '../../client/temporal/schedule-entry.js';
import { counted, toMinute } from '../../lib/wording.js';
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
  const notes = entries.flatMap((entry) => notesOn(entry).map((note) => `${entry.name}: ${note}`));
  return [table, notes.join('\n')].filter(Boolean).join('\n\n');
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

export function formatTriggered({ started, run, store }: Triggered): string {
  const news = started ? `Started ${run}` : `Skipped, since firings never overlap: ${run} is still running`;
  return `${news}, in ${store}.`;
}
