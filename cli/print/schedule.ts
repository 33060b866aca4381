import type { ScheduleDetails, SetSchedule, Triggered } from '../../client/schedules.js';
import type { Accepted } from '../../client/set-schedule.js';
import type { ScheduleEntry } from '../../client/temporal/schedule-entry.js';
import { ASSUMED } from '../../lib/comparison/detectable.js';
import { count, counted, percent, toMinute } from '../../lib/wording.js';
import { outdatedSchedule } from '../../runs/nightly/upgrade.js';
import { formatRows } from './table.js';

const MOST_FINDINGS = 10;
const USUAL_BASES = 'the last night, and the best accepted level';

export function formatSchedules(entries: ScheduleEntry[]): string {
  if (entries.length === 0) return 'No schedules yet. `spellsweep schedule create` makes one.';
  const rows = entries.map(({ name, cron, timezone, paused, next, last, accepted }) => [
    name,
    cron,
    timezone,
    paused ? 'paused' : next ? toMinute(next) : 'never',
    last?.run ?? '–',
    last ? last.outcome + (last.run === accepted ? ', accepted' : '') : '–',
  ]);
  const table = formatRows([['Schedule', 'Cron', 'Zone', 'Next (UTC)', 'Last run', 'Outcome'], ...rows]);
  const outdated = entries.filter((entry) => entry.outdated).map(({ name }) => outdatedSchedule(name));
  const notes = entries.flatMap((entry) => notesOn(entry).map((note) => `${entry.name}: ${note}`));
  return [table, [...outdated, ...notes].join('\n')].filter(Boolean).join('\n\n');
}

function notesOn({ last, accepted, waitingAlerts, skipped, missed }: ScheduleEntry): string[] {
  const problem = last?.webhook?.error;
  const { findings = [], notes = [] } = last && last.run !== accepted ? last : {};
  const hidden = findings.length - MOST_FINDINGS;
  return [
    ...findings.slice(0, MOST_FINDINGS),
    ...(hidden > 0 ? [`And ${hidden} more.`] : []),
    ...notes,
    ...(problem || waitingAlerts.length > 0
      ? [`Alerts are not being delivered. ${problem ?? ''}`.trim()]
      : []),
    ...waitingAlerts.map(({ run, outcome }) => `The alert of ${run} (${outcome}) waits in the store.`),
    ...(skipped > 0
      ? [`${counted(skipped, 'firing')} skipped so far, while an earlier one was running.`]
      : []),
    ...(missed > 0 ? [`${counted(missed, 'firing')} missed so far, while the server was down.`] : []),
  ];
}

export function formatCreated(entry: SetSchedule): string {
  const { baseline, store, webhook } = entry;
  return [
    `${formatSchedules([entry])}\n`,
    `Each night is stored in ${store} and compared with ${baseline ?? USUAL_BASES}.`,
    'The config, data and prompts are frozen as they are now; models are resolved anew each night.',
    webhook ? `Alerts go to the address in the control worker's ${webhook}.` : 'No alerts are sent.',
    `\n${formatDetectable(entry)}`,
  ].join('\n');
}

export function formatUpdated(entry: SetSchedule): string {
  return `${formatSchedules([entry])}\n\n${formatDetectable(entry)}`;
}

function formatDetectable({ detects, maxDrop, errorRate }: SetSchedule): string {
  const rows = detects.map(({ task, examples, measure, smallestFall, examplesNeeded }) => {
    const unit = measure === 'accuracy' ? ' points of accuracy' : '% in the score';
    const fall = smallestFall === null ? 'none' : percent(smallestFall) + unit;
    return [
      task,
      count(examples),
      measure ? fall : 'none: no labels',
      examplesNeeded === null ? '–' : count(examplesNeeded),
    ];
  });
  return [
    formatRows(
      [['Task', 'Examples', 'Smallest fall it can detect', `Examples needed for ${maxDrop}`], ...rows],
      [1, 3],
    ),
    `These are falls that one task alone would show four times in five, at --error-rate ${errorRate}, if ` +
      `${100 * ASSUMED.changed}% of answers and ${ASSUMED.nats} nats a token change anyway between checkpoints. ` +
      "Scores and the tasks' pooled evidence catch smaller damage.",
  ].join('\n');
}

export function formatAccepted({ name, run, isBaseline }: Accepted): string {
  return `${run} is now the ${isBaseline ? 'baseline' : 'level'} of ${name}. Later nights are held to nothing before it.`;
}

export function formatDetails(details: ScheduleDetails): string {
  const {
    config,
    store,
    models,
    fresh,
    baseline,
    pairs,
    maxDrop,
    errorRate,
    accepted,
    maxHours,
    keep,
    webhook,
  } = details;
  const settings = [
    ['Frozen from', config ?? 'not recorded'],
    ['Store', store],
    ['Models', models.join(', ')],
    ['Cells', fresh ? 'scored anew each night' : 'reused while a model is unchanged'],
    ['Compared with', baseline ?? USUAL_BASES],
    ...(accepted ? [['Last accepted', accepted]] : []),
    ...(pairs ? [['Pairs', pairs.map((pair) => pair.join(' = ')).join(', ')]] : []),
    ['Largest drop', String(maxDrop)],
    ['Error rate', String(errorRate)],
    ['Time limit', `${maxHours} h`],
    ['Runs kept', keep === null ? 'all' : `the last ${count(keep)}`],
    ...(details.tensorboard ? [['TensorBoard', details.tensorboard]] : []),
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
    formatDetectable(details),
  ].join('\n\n');
}

export function formatTriggered({ started, run, store }: Triggered): string {
  const news = started ? `Started ${run}` : `Skipped, since firings never overlap: ${run} is still running`;
  return `${news}, in ${store}.`;
}
