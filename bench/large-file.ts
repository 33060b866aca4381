import { mkdtemp, rm, stat } from 'node:fs/promises';
import path from 'node:path';
import { encodeRows } from '../lib/export/encode-rows.js';
import type { Row } from '../lib/export/rows.js';
import { writeOutput } from '../lib/files.js';
import { count } from '../lib/wording.js';
import type { PredictResult } from '../runs/predict/result.js';
import { idleEngine, MODEL, show, spellsweep, type Bench } from './setup.js';

export const FILE_FORMATS = ['csv', 'jsonl', 'parquet'] as const;

export interface FileSizes {
  rows: number[];
  format: (typeof FILE_FORMATS)[number];
}

const LABELS = ['north', 'south', 'east', 'west'];
const WORDS =
  'customer delivery payment account problem message support network service company product printer website invoice request question'.split(
    ' ',
  );
/** With these, a row of CSV takes about 125 bytes, so that 20 million are 2.5 GB. */
const WORDS_A_ROW = 13;

/** A row's first words spell its number, so no two rows are the same. */
function* madeUpRows(rows: number): Generator<Row> {
  for (let id = 0; id < rows; id++) {
    const word = (_: unknown, at: number) => WORDS[((id >> (4 * (at % 7))) + at) % WORDS.length];
    yield {
      id,
      text: `${Array.from({ length: WORDS_A_ROW }, word).join(' ')}, thanks.`,
      label: LABELS[id % 4],
    };
  }
}

/** The whole of `predict` on one prompt with CBM, but for the model: reading, storing, scoring, counting and writing. */
export async function largeFile(bench: Bench, { rows: sizes, format }: FileSizes): Promise<void> {
  // Shards for a device that the planner doesn't know by name are sized as for a GPU.
  const env = { ...(await idleEngine(bench)), SPELLSWEEP_DEVICE: 'cpu:0' };
  for (const rows of sizes) {
    const folder = await mkdtemp(path.join(bench.folder, 'file-'));
    const [file, out, store] = [`rows.${format}`, `out.${format}`, 'store'].map((name) =>
      path.join(folder, name),
    );
    const columns = { id: 'integer', text: 'text', label: 'text' } as const;
    await writeOutput(file, encodeRows({ columns, rows: madeUpRows(rows) }, format));
    const task = [
      '--model',
      MODEL,
      '--dtype',
      'float32',
      '--labels',
      LABELS.join(),
      '--template',
      '{input}\nTopic:',
    ];
    const { seconds, cpuSeconds, megabytes, stdout } = await spellsweep(
      ['predict', file, ...task, '--calibrate', 'cbm', '--out', out, '--store', store, '--json'],
      env,
    );
    const result = JSON.parse(stdout) as PredictResult;
    if (result.rows.labelled !== rows || result.cells.computed !== rows)
      throw new Error(
        `Not every row was scored and labelled: ${JSON.stringify([result.rows, result.cells])}`,
      );
    show(
      `predict, ${count(rows)} rows in ${count((await stat(file)).size / 1e6)} MB of ${format}`,
      `${seconds.toFixed(0)} s, with ${cpuSeconds.toFixed(0)} s of CPU and ${megabytes.toFixed(0)} MB in Node`,
    );
    await rm(folder, { recursive: true });
  }
}
