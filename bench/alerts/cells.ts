// The real cells that the benchmark of alerts draws on. With --keep, they are computed once.
import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { openRun } from '../../client/results.js';
import type { MeasuredTask } from '../../lib/analysis/measured-task.js';
import { enginePython } from '../../lib/backends/engine/python.js';
import { loadConfig } from '../../lib/config/load.js';
import { groupBy, sumOf } from '../../lib/lists.js';
import { packagePath } from '../../lib/paths.js';
import type { Summary } from '../../lib/summary/summary.js';
import { measuredTasks } from '../../runs/results/measure.js';
import { log, output, spellsweep, type Bench } from '../setup.js';
import { ROWS, writeGlosses } from './glosses.js';

const PYTHIA = 'EleutherAI/pythia-70m';
const DRAWS = 8;
/** The built-in tasks, and how many of their prompts are scored. */
const TASKS = { arc_easy: 1, piqa: 1, newspop: 1, emotion: 1, cola: 1, antonyms: 3 };

/** One model's results, in the order of the tasks. */
export type Model = MeasuredTask[];

export interface Cells {
  pythia: Model;
  noisy: Model[];
  healthy: Model[];
  spoilt: Model[];
}

export function isText({ kind }: { kind: string }): boolean {
  return kind === 'text';
}

/** Of a text, in nats a token. */
export function lossOf({ grid }: MeasuredTask): number {
  return -sumOf([...grid.labelLogprobs], Number) / sumOf([...grid.labelTokens], Number);
}

export async function realCells(bench: Bench, folder: string): Promise<Cells> {
  await mkdir(folder, { recursive: true });
  const glosses = await writeGlosses(folder);
  const inFolder = (name: string): string => path.join(folder, name);
  const make = async (last: string, script: string, ...args: string[]): Promise<void> => {
    if (!existsSync(inFolder(last)))
      await output(await enginePython(log), [packagePath(`bench/python/${script}`), ...args]);
  };
  await make(`noise-${DRAWS - 1}`, 'noisy.py', PYTHIA, inFolder('validation.jsonl'), folder, String(DRAWS));
  await make('spoilt/checkpoint-1200', 'train.py', inFolder('corpus.jsonl'), folder);

  const builtIn = Object.entries(TASKS).map(async ([name, prompts]) => {
    const file = bench.tasks[name]?.data?.file;
    const task = { extends: name, data: file && { file } };
    const [whole] = (await loadConfig({ models: [PYTHIA], tasks: [task] })).tasks;
    const first = whole.prompts.slice(0, prompts);
    return { ...task, prompts: first.map(({ text, template }) => (template ? { template } : text)) };
  });
  const tasks = [...(await Promise.all(builtIn)), glosses.validation];
  const [pythia, ...noisy] = await scored(folder, 'pythia', [PYTHIA, './noise-*'], tasks);
  const trained = await scored(folder, 'trained', ['./healthy/*', './spoilt/*'], Object.values(glosses));
  return {
    pythia,
    noisy,
    healthy: trained.slice(0, trained.length / 2),
    spoilt: trained.slice(trained.length / 2),
  };
}

async function scored(folder: string, name: string, models: string[], tasks: object[]): Promise<Model[]> {
  const [file, store] = [path.join(folder, `${name}.yaml`), path.join(folder, 'store')];
  await writeFile(file, JSON.stringify({ name, store, models, tasks, examples: ROWS }));
  const summary = JSON.parse((await spellsweep(['run', file, '--json'])).stdout) as Summary;
  const results = [];
  for await (const measured of measuredTasks(await openRun(summary.run, { store }), summary))
    results.push(measured);
  return groupBy(results, ({ model }) => model.id);
}
