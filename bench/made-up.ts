import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { DEFAULT_TEMPLATE } from '../lib/config/templates.js';
import type { Cells } from '../lib/scoring/cells.js';
import type { Bench } from './setup.js';

const WORDS = 'the market team city report said after new year people game price water plan open late'.split(
  ' ',
);

function sentence(number: number, length: number): string {
  const word = (at: number): string =>
    WORDS[(Math.floor(number / WORDS.length ** (at % 4)) + at) % WORDS.length];
  return Array.from({ length }, (_, at) => word(at)).join(' ');
}

const LABELS = ['north', 'south', 'east', 'west'];

interface Size {
  examples: number;
  prompts: number;
  words: number;
}

function promptsOf({ prompts }: Size, ending = '?'): string[] {
  return Array.from({ length: prompts }, (_, at) => `Is ${sentence(at, 8)}${ending}`);
}

/** The cells of an unlabelled `madeUpTask`, for a benchmark that calls the engine itself. */
export function madeUpCells(size: Size): Cells {
  return {
    frame: { kind: 'classification', template: DEFAULT_TEMPLATE, labels: LABELS, maxInputTokens: size.words },
    examples: Array.from({ length: size.examples }, (_, at) => ({ input: sentence(at, size.words) })),
    prompts: promptsOf(size),
  };
}

/** A task of distinct, meaningless texts, where only its size matters. A word is one token. */
export async function madeUpTask(
  bench: Bench,
  size: Size,
  kind: 'unlabelled' | 'labelled' | 'word' = 'unlabelled',
): Promise<object> {
  const name = `${kind}-${Object.values(size).join('-')}`;
  const rows = Array.from({ length: size.examples }, (_, at) => ({
    text: sentence(at, size.words),
    label: kind === 'unlabelled' ? '' : LABELS[at % 4],
  }));
  const file = path.join(bench.folder, `${name}.json`);
  await writeFile(file, JSON.stringify(rows));
  const prompts = promptsOf(size, kind === 'word' ? ' {word}' : '?');
  return {
    name,
    data: { file },
    prompts,
    examples: size.examples,
    ...(kind === 'word' ? { kind } : { labels: LABELS }),
  };
}
