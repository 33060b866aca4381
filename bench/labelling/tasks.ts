import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { Label } from '../../lib/config/types.js';
import { labelWords } from '../../lib/ensemble/pool.js';
import { distinct } from '../../lib/lists.js';

/** A class that takes the lead has 60 rows. Of more than six classes, four do, and the others have 16. */
const ROWS = { lead: 60, other: 16 };
/** The values that are no words. Every other label is scored as `predict` words it. */
const OWN_WORDS: Record<string, string> = { 'Sci/Tech': 'Technology', neg: 'negative', pos: 'positive' };
/** All 77 would take longer than the other tasks together. */
const BANKING_INTENTS = [
  ...['age_limit', 'contactless_not_working', 'edit_personal_details', 'lost_or_stolen_card'],
  ...['order_physical_card', 'pending_cash_withdrawal', 'request_refund', 'terminate_account'],
];

export interface Row {
  text: string;
  label?: string;
}

export interface Task {
  name: string;
  /** Where its files and measurements are kept. */
  folder: string;
  labels: Label[];
  /** The first rows of each class, from which every file is drawn. */
  rows: Row[];
  /** For each of them, its label's index. */
  golds: number[];
}

export async function readTask(name: string, file: string, keep: string): Promise<Task> {
  const lines = await readLines<Required<Row>>(file);
  const all = lines.filter(({ label }) => name !== 'banking77' || BANKING_INTENTS.includes(label));
  const values = distinct(all.map(({ label }) => label)).sort();
  const words = labelWords(values.map((value) => OWN_WORDS[value] ?? value));
  const step = values.length > 6 ? Math.ceil(values.length / 4) : 1;
  const room = values.map((_, label) => (label % step === 0 ? ROWS.lead : ROWS.other));
  const rows = all.filter(({ label }) => room[values.indexOf(label)]-- > 0);
  const folder = path.join(keep, name);
  await mkdir(folder, { recursive: true });
  return {
    name,
    folder,
    labels: values.map((value, label) => ({ value, word: words[label].toLowerCase() })),
    rows,
    golds: rows.map(({ label }) => values.indexOf(label)),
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

export async function remembered<T>({ folder }: Task, name: string, measure: () => Promise<T>): Promise<T> {
  const file = path.join(folder, `${name}.json`);
  if (!existsSync(file)) await writeFileAtomic(file, JSON.stringify(await measure()));
  return JSON.parse(await readFile(file, 'utf8')) as T;
}
