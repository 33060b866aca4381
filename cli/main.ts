#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command } from 'commander';
import { cancelCommand } from './commands/cancel.js';
import { compareCommand } from './commands/compare.js';
import { doctorCommand } from './commands/doctor.js';
import { expandCommand } from './commands/expand.js';
import { exportCommand } from './commands/export.js';
import { fetchCommand } from './commands/fetch.js';
import { planCommand } from './commands/plan.js';
import { predictCommand } from './commands/predict.js';
import { reportCommand } from './commands/report.js';
import { resumeCommand } from './commands/resume.js';
import { runCommand } from './commands/run.js';
import { runsCommand } from './commands/runs.js';
import { scheduleCommand } from './commands/schedule.js';
import { selectCommand } from './commands/select.js';
import { serveCommand } from './commands/serve.js';
import { statusCommand } from './commands/status.js';
import { workerCommand } from './commands/worker.js';
import { exitCodeFor } from './exit.js';

const { version } = createRequire(import.meta.url)('spellsweep/package.json') as { version: string };

const program = new Command('spellsweep')
  .description("Finds a language model's best prompts without labels, and measures how well that works.")
  .version(version)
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
