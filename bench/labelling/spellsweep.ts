import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { tableFromIPC } from 'apache-arrow';
import writeFileAtomic from 'write-file-atomic';
import { labelFinder } from '../../lib/datasets/labels.js';
import { builtInPool } from '../../lib/ensemble/pool.js';
import { range } from '../../lib/lists.js';
import { answersOf } from '../../lib/selection/answers.js';
import { parseShardKey } from '../../lib/store/shard-key.js';
import { Store } from '../../lib/store/store.js';
import type { Summary } from '../../lib/summary/summary.js';
import { catalogOf } from '../../runs/kinds.js';
import type { PredictResult } from '../../runs/predict/result.js';
import { measuredTask } from '../../runs/results/measure.js';
import { spellsweep } from '../setup.js';
import { readLines, writeRows, type Row, type Task } from './tasks.js';

const BASE = 'HuggingFaceTB/SmolLM2-135M';
const INSTRUCT = 'HuggingFaceTB/SmolLM2-135M-Instruct';
const KNOWN_ROWS = 20;

interface Labelled {
  run: string;
  /** For each row, the index of its label. */
  answers: number[];
  /** From the first scoring to the end of the command. Null where it found cells stored, as after a stop. */
  secondsPerRow: number | null;
}

export function withoutLabels(task: Task): Promise<Labelled> {
  return predict(task, 'base', task.rows, ['--model', BASE, ...labelFlags(task)]);
}

export function withInstruct(task: Task): Promise<Labelled> {
  return predict(task, 'instruct', task.rows, ['--model', INSTRUCT, '--chat', ...labelFlags(task)]);
}

export async function withStoredFit(task: Task): Promise<Labelled> {
  return predict(task, 'further', task.further, ['--run', (await withoutLabels(task)).run]);
}

/** The first 20 rows are learnt from for all the others, and the next 20 for those, so every row is judged unseen. */
export async function withKnownLabels(task: Task): Promise<number[]> {
  const answers = [];
  for (const start of [0, KNOWN_ROWS]) {
    const train = await writeRows(task, `train-${start}`, task.rows.slice(start, start + KNOWN_ROWS));
    const flags = ['--model', BASE, '--train', train, ...labelFlags(task)];
    answers.push((await predict(task, `known-${start}`, task.rows, flags)).answers);
  }
  return [...answers[1].slice(0, KNOWN_ROWS), ...answers[0].slice(KNOWN_ROWS)];
}

/** The accuracy of the built-in pool's best prompt on these very rows, calibrated by CBM. */
export function bestSinglePrompt(task: Task): Promise<number> {
  return remembered(task, 'best-prompt', async () => {
    const own = {
      name: task.name,
      data: { file: await writeRows(task, 'labelled', task.rows) },
      labels: Object.fromEntries(task.labels.map(({ value, word }) => [value, word])),
      prompts: (await builtInPool({ labels: task.labels })).map(({ template, words }) => ({
        template,
        labels: words && Object.fromEntries(task.labels.map(({ value }, label) => [value, words[label]])),
      })),
    };
    const config = path.join(task.folder, 'pool.yaml');
    await writeFileAtomic(config, JSON.stringify({ models: [BASE], store: storeOf(task), tasks: [own] }));
    const { run } = JSON.parse((await spellsweep(['run', config, '--json'])).stdout) as Summary;
    const measured = await measuredTask(await catalogOf(await Store.open(storeOf(task))).open(run), {
      model: 0,
      task: 0,
    });
    const { rows } = measured.sample;
    const hits = range(measured.grid.prompts).map((prompt) => {
      const { label } = answersOf(measured, prompt, range(rows.length), 'cbm');
      return rows.filter(({ gold }, row) => gold === label[row]).length;
    });
    return Math.max(...hits) / rows.length;
  });
}

/** The command is given the texts alone, so that it can't learn from a label that judges it. */
function predict(task: Task, name: string, rows: Row[], flags: string[]): Promise<Labelled> {
  return remembered(task, name, async () => {
    const input = await writeRows(
      task,
      `${name}-texts`,
      rows.map(({ text }) => ({ text })),
    );
    const began = Date.now();
    const { stdout } = await spellsweep(['predict', input, ...flags, '--store', storeOf(task), '--json']);
    const ended = Date.now();
    const { run, out, cells } = JSON.parse(stdout) as PredictResult;
    const find = labelFinder(task.labels);
    const answers = (await readLines<{ prediction: string }>(out)).map(
      ({ prediction }) => find(prediction) as number,
    );
    const seconds = cells.reused > 0 ? null : (ended - (await firstScoring(task, began))) / 1000;
    return { run, answers, secondsPerRow: seconds && seconds / rows.length };
  });
}

/** When the engine began the first shard that was stored after `since`. */
async function firstScoring(task: Task, since: number): Promise<number> {
  const { objects } = await Store.open(storeOf(task));
  const [first] = (await objects.list('v1/cells/'))
    .map((key) => ({ key, time: parseShardKey(key)?.time ?? 0 }))
    .filter(({ time }) => time >= since)
    .sort((a, b) => a.time - b.time);
  const { metadata } = tableFromIPC((await objects.get(first.key)) as Uint8Array).schema;
  return first.time - Number(metadata.get('engine_seconds')) * 1000;
}

function labelFlags({ labels }: Task): string[] {
  return ['--labels', labels.map(({ value, word }) => `${value}=${word}`).join(',')];
}

function storeOf({ folder }: Task): string {
  return path.join(folder, '..', 'store');
}

async function remembered<T>({ folder }: Task, name: string, measure: () => Promise<T>): Promise<T> {
  const file = path.join(folder, `${name}.json`);
  if (!existsSync(file)) await writeFileAtomic(file, JSON.stringify(await measure()));
  return JSON.parse(await readFile(file, 'utf8')) as T;
}
