import type { Command } from 'commander';
import type { ScheduleOptions } from '../../runs/nightly/prepare.js';
import { printResult, type ResultFlags } from '../print/output.js';
import { withProgress } from '../print/progress.js';
import {
  errorRateOption,
  examplesOption,
  jsonOption,
  maxDropOption,
  modelsOption,
  pairOption,
  positiveInteger,
  storeOption,
  tasksOption,
  type ComparisonFlags,
} from './options.js';

type Flags = ResultFlags;

const load = () => Promise.all([import('../../client/schedules.js'), import('../print/schedule.js')]);

export function scheduleCommand(program: Command): void {
  const schedule = program
    .command('schedule')
    .description('run a sweep every night, and alert on a regression');
  createCommand(schedule);
  updateCommand(schedule);
  const subcommand = (usage: string, description: string): Command =>
    schedule.command(usage).description(description).addOption(jsonOption);

  subcommand('list', 'show each schedule, its next firing and its last outcome').action(
    async (flags: Flags) => {
      const [{ listSchedules }, { formatSchedules }] = await load();
      printResult(await listSchedules(), flags, formatSchedules);
    },
  );
  subcommand('show <name>', 'show what is frozen in a schedule').action(
    async (name: string, flags: Flags) => {
      const [{ showSchedule }, { formatDetails }] = await load();
      printResult(await showSchedule(name), flags, formatDetails);
    },
  );
  subcommand('trigger <name>', 'fire now, unless the last firing is still running').action(
    async (name: string, flags: Flags) => {
      const [{ triggerSchedule }, { formatTriggered }] = await load();
      printResult(await triggerSchedule(name), flags, formatTriggered);
    },
  );
  subcommand('accept <name>', 'make the last night the level that later nights are held to').action(
    async (name: string, flags: Flags) => {
      const { acceptLastNight } = await import('../../client/set-schedule.js');
      const [, { formatAccepted }] = await load();
      printResult(await acceptLastNight(name), flags, formatAccepted);
    },
  );
  subcommand('pause <name>', 'stop firing by the clock').action(async (name: string, flags: Flags) => {
    const [{ pauseSchedule }, { formatSchedules }] = await load();
    printResult(await pauseSchedule(name), flags, (entry) => formatSchedules([entry]));
  });
  subcommand('resume <name>', 'fire by the clock again').action(async (name: string, flags: Flags) => {
    const [{ resumeSchedule }, { formatSchedules }] = await load();
    printResult(await resumeSchedule(name), flags, (entry) => formatSchedules([entry]));
  });
  subcommand('delete <name>', 'delete a schedule, keeping its runs').action(
    async (name: string, flags: Flags) => {
      const [{ deleteSchedule }] = await load();
      await deleteSchedule(name);
      printResult({ name, deleted: true }, flags, () => `Deleted ${name}. Its runs stay in the store.`);
    },
  );
}

type SettingFlags = Flags & ComparisonFlags & ScheduleOptions;

const CRON = ['--cron <expression>', 'when it fires, such as "0 3 * * *"'] as const;

function createCommand(schedule: Command): void {
  const command = schedule
    .command('create')
    .description("schedule a config's sweep, with its data and prompts as they are now")
    .argument('<config>', 'a YAML config')
    .requiredOption('--name <name>', 'names the schedule and its runs')
    .requiredOption(...CRON);
  withSettings(command).action(async (config: string, flags: SettingFlags) => {
    const { createSchedule } = await import('../../client/set-schedule.js');
    const { formatCreated } = await import('../print/schedule.js');
    const entry = await withProgress((job) =>
      createSchedule(config, { ...flags, ...job, pairs: flags.pair }),
    );
    printResult(entry, flags, formatCreated);
  });
}

function updateCommand(schedule: Command): void {
  const command = schedule
    .command('update')
    .description("change a schedule's config or settings, keeping the rest and its history")
    .argument('<name>', 'the schedule')
    .argument('[config]', 'a YAML config to freeze in place of its own')
    .option(...CRON);
  withSettings(command)
    .option('--no-baseline', 'compare each night with the last one and the best accepted level again')
    .option('--no-keep', "keep every night's run from now on")
    .option('--no-tensorboard', 'write no logs for TensorBoard from now on')
    .action(async (name: string, config: string | undefined, flags: Partial<SettingFlags>) => {
      const { updateSchedule } = await import('../../client/set-schedule.js');
      const { formatUpdated } = await import('../print/schedule.js');
      const entry = await withProgress((job) =>
        updateSchedule(name, config, { ...flags, ...job, pairs: flags.pair }),
      );
      printResult(entry, flags, formatUpdated);
    });
}

function withSettings(command: Command): Command {
  return command
    .option('--timezone <zone>', "the cron expression's zone, such as Europe/Paris (default: UTC)")
    .option(
      '--baseline <run>',
      'compare each night with this run (default: the last night, and the best accepted level)',
    )
    .addOption(maxDropOption)
    .addOption(errorRateOption)
    .addOption(pairOption)
    .option(
      '--webhook <variable>',
      "the control worker's variable that holds the address for alerts (default: SPELLSWEEP_WEBHOOK_URL)",
    )
    .option('--no-webhook', 'send no alerts')
    .option('--max-hours <hours>', 'stop and fail a night that takes longer (default: 23)', Number)
    .option(
      '--keep <nights>',
      'forget the runs of all but the last so many nights (default: keep all)',
      positiveInteger,
    )
    .option('--tensorboard <folder>', "add each night's metrics to TensorBoard's logs, on the control worker")
    .addOption(examplesOption)
    .addOption(modelsOption)
    .addOption(tasksOption)
    .addOption(storeOption)
    .addOption(jsonOption);
}
