import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { packagePath } from '../lib/paths.js';
import { peerPython } from './peer.js';

export interface RunnerJob {
  name: string;
  shots?: number;
  limit?: number;
  maxLength?: number;
}

type Entries = Record<string, Record<string, unknown>>;

export interface RunnerAnswer {
  results: Entries;
  groups: Entries;
  /** By task, row and request. */
  scores: Record<string, number[][]>;
}

/** What the harness's own runner gives for each job. */
export async function harnessRuns(
  model: string,
  cwd: string,
  include: string,
  jobs: RunnerJob[],
): Promise<RunnerAnswer[]> {
  const args = [packagePath('bench/python/runner.py'), model, include, JSON.stringify(jobs)];
  const env = {
    ...process.env,
    HF_UPDATE_DOWNLOAD_COUNTS: '0',
    HF_HUB_DISABLE_TELEMETRY: '1',
    PYTHONDONTWRITEBYTECODE: '1',
  };
  const { stdout } = await promisify(execFile)(await peerPython(), args, { cwd, env, maxBuffer: 2 ** 30 });
  return JSON.parse(stdout.trim().split('\n').at(-1) ?? '') as RunnerAnswer[];
}

/** The metrics among an entry's keys, such as `acc` for `acc,none`. */
export function metricsIn(entry: Entries[string]): Record<string, number> {
  const metrics = Object.entries(entry).filter(([key]) => /(?<!_stderr),none$/.test(key));
  return Object.fromEntries(metrics.map(([key, value]) => [key.split(',')[0], Number(value)]));
}
