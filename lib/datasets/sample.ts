import { createHash } from 'node:crypto';
import { InputError } from '../errors.js';
import { fold } from '../tables/core/text.js';

/** What identifies an example: never its gold answer, or where it stands in a file. */
export interface Example {
  /** The text, with its outer white space removed. Empty in a task that has only fields. */
  input: string;
  /** The values that templates use by name. */
  fields?: Record<string, string>;
  /** Choice tasks only. */
  options?: string[];
  /** Word and completion tasks: the text to predict. Absent on an unlabelled row. */
  target?: string;
  /** What stands before the prompt: the description and the demonstrations that the harness gave this row. */
  lead?: string;
  /** A text task's long document, of which `input` is then only the start. */
  document?: StoredDocument;
}

export interface StoredDocument {
  hash: string;
  bytes: number;
  /** The blob that holds it, among others. That is no part of its identity. */
  pack: string;
}

/** One sampled row. A repeated example stays as several rows. */
export interface SampleRow extends Example {
  /** The index of the right answer in `Sample.labels`, or in `options`. Absent on an unlabelled row. */
  gold?: number;
  /** The options that count as right, where those are not all that have the text of `gold`. */
  right?: number[];
  /** Where the row stands in its source, for messages and exports, counted from 1. */
  row: number;
  /** Its value in the column `data.group`. */
  group?: string;
  /** What a text task divides a document's log-probability by. */
  size?: { words: number; bytes: number };
}

/** A solved example that is shown before the one that is scored. */
export interface Demonstration extends Omit<Example, 'target'> {
  /** The right answer: a label's word, a target or an option's text. */
  label: string;
  /** Choice tasks only: the index of that option. */
  gold?: number;
}

/** The examples of one task, or of one language of a translation task, in sample order. */
export interface Sample {
  rows: SampleRow[];
  /** Classification: the words scored, in written order. Empty for other kinds of task. */
  labels: string[];
  /** The source in words, with no folder or credential in it: `tickets.csv`, `fancyzhx/ag_news (test)`. */
  source: string;
  /** Rows with text in the whole source. */
  available: number;
  /** Rows skipped for having no text. */
  skipped: number;
  /** Few-shot only: labelled rows outside the sample. */
  demonstrations?: Demonstration[];
}

export function exampleOf({ input, fields, options, target, lead, document }: Example): Example {
  return { input, fields, options, target, lead, document };
}

/** All that the model is shown of an example, as one text. For an example that is only an input, it is that input. */
export function shownKey({ input, fields, options, lead, document }: Example): string {
  if (document) return document.hash;
  if (!fields && !options && !lead) return input;
  const named = Object.entries(fields ?? {}).sort(([a], [b]) => compare(a, b));
  return JSON.stringify([input, named, options ?? [], ...(lead ? [lead] : [])]);
}

/** Tells examples apart in memory. A plain input that starts with no space is its own key, which is much quicker. */
export function exampleKey(example: Example): string {
  const { input, fields, options, target, lead, document } = example;
  return fields || options || target !== undefined || lead || document || input.startsWith(' ')
    ? ` ${JSON.stringify([shownKey(example), target])}`
    : input;
}

/** The text of a row's right answer, if it has one. */
export function goldAnswer({ gold, options, target }: SampleRow, labels: string[]): string | undefined {
  return gold === undefined ? target : (options ?? labels)[gold];
}

/** The index of the right answer among a row's answers. Undefined on an unlabelled row. */
export function goldIndex({ gold, target }: SampleRow): number | undefined {
  return target === undefined ? gold : 0;
}

/** The option that counts as a row's right one, given its answer: of two with one text, the one that was chosen. */
export function goldFor(row: SampleRow, answer: number): number | undefined {
  return isRight(row, answer) ? answer : row.gold;
}

/** Whether an answer is the right one, or an option with the same text. */
export function isRight({ gold, right, options }: SampleRow, answer: number): boolean {
  if (right) return right.includes(answer);
  return (
    gold !== undefined && (answer === gold || (options !== undefined && options[answer] === options[gold]))
  );
}

/** The first `size` rows by the SHA-256 of `{seed}\n{n}\n{shownKey}`, labelled rows before unlabelled ones. */
export function drawSample(rows: SampleRow[], labels: string[], seed: number, size: number): SampleRow[] {
  const repeats = new Map<string, number>();
  return (
    rows
      .map((row) => ({ row, answer: goldAnswer(row, labels) }))
      // The repeats of an input are numbered in the order of their answers, so the file's order cannot matter.
      .sort(
        (a, b) =>
          Number(a.answer === undefined) - Number(b.answer === undefined) || compare(a.answer, b.answer),
      )
      .map(({ row, answer }) => {
        const shown = shownKey(row);
        const earlier = repeats.get(shown) ?? 0;
        repeats.set(shown, earlier + 1);
        const hash = createHash('sha256').update(`${seed}\n${earlier}\n${shown}`).digest('hex');
        return { row, key: `${answer === undefined ? 1 : 0}${hash}` };
      })
      .sort((a, b) => compare(a.key, b.key))
      .slice(0, size)
      .map(({ row }) => row)
  );
}

function compare(a = '', b = ''): number {
  return a < b ? -1 : Number(a > b);
}

/** Rows that share a key give each other's answer away: they ask one question, with the same options or the same answer. */
export function leakKeys(row: Example & { gold?: number }): string[] {
  const { options, gold } = row;
  if (!options) return [shownKey(row)];
  const question = fold(shownKey({ ...row, options: undefined }));
  const keys = [options.map(fold).sort(), ...(gold === undefined ? [] : [fold(options[gold])])];
  return keys.map((key) => JSON.stringify([question, key]));
}

/**
 * Takes demonstrations from the far end of `candidates`, which are in sample order, so that they stay the same as the
 * sample grows. `rest` is `ordered` without them: no example is scored after it has been shown with its answer.
 */
export function drawDemonstrations(
  candidates: SampleRow[],
  ordered: SampleRow[],
  { labels, shots, source }: { labels: string[]; shots: number; source: string },
): { demonstrations: Demonstration[]; rest: SampleRow[] } {
  const scored = new Set(ordered.flatMap(leakKeys));
  const isScored = new Set(candidates.filter((row) => leakKeys(row).some((key) => scored.has(key))));
  // Candidates that are not in the task's data come first, since they take no row from the sample.
  const preferred = candidates.toReversed().sort((a, b) => Number(isScored.has(a)) - Number(isScored.has(b)));
  const chosen = new Map<string, Demonstration>();
  for (const row of preferred) {
    if (chosen.size === shots) break;
    const { input, fields, options, gold } = row;
    const label = goldAnswer(row, labels);
    if (label !== undefined && !chosen.has(shownKey(row)))
      chosen.set(shownKey(row), {
        input,
        label,
        ...(fields && { fields }),
        ...(options && { options, gold }),
      });
  }
  const shown = new Set([...chosen.values()].flatMap(leakKeys));
  const rest = ordered.filter((row) => !leakKeys(row).some((key) => shown.has(key)));
  if (chosen.size < shots || rest.length === 0) {
    throw new InputError(
      `${source} is too small for ${shots} shots: they take that many distinct labelled rows, and one more to score. ` +
        'Lower shots, or label more rows.',
    );
  }
  return { demonstrations: [...chosen.values()], rest };
}
