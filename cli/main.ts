#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { ExplainedError, InputError, messageOf } from '../lib/errors.js';
import { redact } from '../lib/log.js';
import { VERSION } from '../lib/version.js';
import { gcCommand, rmCommand } from './commands/cleanup.js';
import { expandCommand } from './commands/expand.js';
import { doctorCommand, serveCommand, workerCommand } from './commands/fleet.js';
import { compareCommand, exportCommand, reportCommand } from './commands/results.js';
import { cancelCommand, resumeCommand, runsCommand, statusCommand } from './commands/runs.js';
import { scheduleCommand } from './commands/schedule.js';
import { predictCommand, selectCommand } from './commands/select.js';
import { fetchCommand, planCommand, runCommand } from './commands/sweep.js';
import { uiCommand } from './commands/ui.js';
import { EXIT, say } from './print/output.js';

const program = new Command('spellsweep')
  .description("Finds a language model's best prompts without labels, and measures how well that works.")
  .version(VERSION)
  .showSuggestionAfterError()
  .exitOverride();

// Each command imports its work only when it runs, which keeps --help quick.
const commands = [
  runCommand,
  planCommand,
  runsCommand,
  statusCommand,
  resumeCommand,
  cancelCommand,
  rmCommand,
  gcCommand,
  uiCommand,
  exportCommand,
  reportCommand,
  selectCommand,
  predictCommand,
  expandCommand,
  compareCommand,
  scheduleCommand,
  workerCommand,
  serveCommand,
  fetchCommand,
  doctorCommand,
];
for (const register of commands) register(program);

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1));

await program.parseAsync().catch((error: unknown) => (process.exitCode = exitCodeFor(error)));
// Libraries leave timers and sockets behind. Leave once all output is out.
process.stderr.write('', () => process.stdout.write('', () => process.exit()));

/** Explains an error on stderr, and gives the exit code for it. */
function exitCodeFor(error: unknown): number {
  // Commander has printed its own message.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT.badInput;
  const detail = process.env.SPELLSWEEP_DEBUG && error instanceof Error ? error.stack : undefined;
  const hint = error instanceof ExplainedError || detail ? '' : ' (SPELLSWEEP_DEBUG=1 shows where.)';
  say(`error: ${redact(detail ?? messageOf(error))}${hint}`);
  return error instanceof InputError ? EXIT.badInput : EXIT.failure;
}
