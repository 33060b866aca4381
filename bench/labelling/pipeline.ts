import { spawn } from 'node:child_process';
import { open, writeFile } from 'node:fs/promises';
import { once } from 'node:events';
import path from 'node:path';
import { enginePython } from '../../lib/backends/engine/python.js';
import { sumOf } from '../../lib/lists.js';
import { packagePath } from '../../lib/paths.js';
import { log } from '../setup.js';
import { accuracyOf, readLines, type Task } from './tasks.js';

const MODEL = 'facebook/bart-large-mnli';

interface Chunk {
  seconds: number;
  labels: number[];
}

/** Runs transformers' zero-shot pipeline on the rows that it has not labelled yet. Its time leaves out loading. */
export async function zeroShotPipeline(task: Task): Promise<{ accuracy: number; secondsPerRow: number }> {
  const file = path.join(task.folder, 'pipeline.jsonl');
  const kept = await open(file, 'a');
  const done = sumOf(await readLines<Chunk>(file), ({ labels }) => labels.length);
  if (done < task.rows.length) {
    const work = path.join(task.folder, 'pipeline-work.json');
    const texts = task.rows.slice(done).map(({ text }) => text.trim());
    await writeFile(work, JSON.stringify({ texts, labels: task.labels.map(({ word }) => word) }));
    const args = [packagePath('bench/python/zero_shot.py'), MODEL, work];
    const python = spawn(await enginePython(log), args, { stdio: ['ignore', kept.fd, 'inherit'] });
    const [code] = (await once(python, 'exit')) as [number | null];
    if (code !== 0) throw new Error(`The pipeline stopped on ${task.name}.`);
  }
  await kept.close();
  const chunks = await readLines<Chunk>(file);
  return {
    accuracy: accuracyOf(
      task,
      chunks.flatMap(({ labels }) => labels),
    ),
    secondsPerRow: sumOf(chunks, ({ seconds }) => seconds) / task.rows.length,
  };
}
