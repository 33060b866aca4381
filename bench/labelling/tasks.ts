import { mkdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Label } from '../../lib/config/types.js';
import { labelWords } from '../../lib/ensemble/pool.js';
import { distinct } from '../../lib/lists.js';

/** Long texts and many labels cost far more, and short texts with short labels less. */
const ROWS: Record<string, number> = { ag_news: 160, emotion: 160, imdb: 60, dbpedia: 60, banking77: 60 };
const USUAL_ROWS = 100;
const FURTHER_ROWS = 20;
/** The values that are no words. Every other label is scored as `predict` words it. */
const OWN_WORDS: Record<string, string> = { 'Sci/Tech': 'Technology', neg: 'negative', pos: 'positive' };

export interface Row {
  text: string;
  label?: string;
}

export interface Task {
  name: string;
  /** Where its files and measurements are kept. */
  folder: string;
  labels: Label[];
  /** The file's first rows, which every method is judged on. */
  rows: Row[];
  /** The rows after those, which only time a stored fit. */
  further: Row[];
}

export async function readTask(
  name: string,
  file: string,
  keep: string,
  count = ROWS[name] ?? USUAL_ROWS,
): Promise<Task> {
  const all = await readLines<Required<Row>>(file);
  const values = distinct(all.map(({ label }) => label)).sort();
  const words = labelWords(values.map((value) => OWN_WORDS[value] ?? value));
  const folder = path.join(keep, `${name}-${count}`);
  await mkdir(folder, { recursive: true });
  return {
    name,
    folder,
    labels: values.map((value, label) => ({ value, word: words[label] })),
    rows: all.slice(0, count),
    further: all.slice(count, count + FURTHER_ROWS),
  };
}

export async function readLines<T>(file: string): Promise<T[]> {
  const lines = (await readFile(file, 'utf8')).split('\n').filter(Boolean);
  return lines.map((line) => JSON.parse(line) as T);
}

export async function writeRows({ folder }: Task, name: string, rows: Row[]): Promise<string> {
  const file = path.join(folder, `${name}.jsonl`);
  await writeFile(
    file,
    rows.map((row) => `${JSON.stringify(row)}\n`),
  );
  return file;
}

/** The share of the task's rows that these labels, given by index, get right. */
export function accuracyOf({ rows, labels }: Task, answers: number[]): number {
  return rows.filter(({ label }, row) => label === labels[answers[row]].value).length / rows.length;
}
