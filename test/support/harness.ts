import { execFile } from 'node:child_process';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { peerPython } from '../../bench/peer.js';
import { packagePath } from '../../lib/paths.js';
import { cleanEnvironment } from './cli.js';
import { toolsPython } from './tools.js';

const run = promisify(execFile);

/** What the harness's own runner gives for each job. */
export async function harnessRuns(model, cwd, include, jobs, env = {}) {
  const folder = await mkdtemp(path.join(tmpdir(), 'spellsweep-harness-'));
  const out = path.join(folder, 'results.json');
  const args = [packagePath('test/reference/harness_runner.py'), model, include, JSON.stringify(jobs), out];
  const quiet = { HF_UPDATE_DOWNLOAD_COUNTS: '0', PYTHONDONTWRITEBYTECODE: '1', ...env };
  await run(await peerPython(), args, { cwd, env: cleanEnvironment(quiet), maxBuffer: 1e8 });
  const answers = JSON.parse(await readFile(out, 'utf8'));
  await rm(folder, { recursive: true });
  return answers;
}

/** What TensorBoard's own reader finds in a folder of logs. */
export async function readEvents(logs) {
  return JSON.parse(
    (await run(await toolsPython(), [packagePath('test/reference/read_events.py'), logs])).stdout,
  );
}
