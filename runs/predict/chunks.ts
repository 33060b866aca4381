import { hash } from 'node:crypto';
import { crc32 } from 'node:zlib';
import type { DataSource } from '../../lib/config/data-source.js';
import { shownKey, type SampleRow } from '../../lib/datasets/sample.js';
import type { Table } from '../../lib/tables/core/table.js';

import { hashValue } from '../../lib/hash.js';
import { answerReader } from './golds.js';
import { noText, readInputs } from './inputs.js';

/** A row counts as its characters, but as no less than this, and no less than its answers' scores take. */
const ROW_SIZE = { least: 256, perAnswer: 50 };
/** Past its least size, a chunk goes on for `usualRest` more, on average. */
const CHUNK_SIZE = { least: 2 ** 21, usualRest: 2 ** 19, most: 2 ** 22 };
/** Every chunk looks for its cells among the sample's, so long texts end a sample early. */
const SAMPLE_SIZE = { fewestRows: 300, rows: 10_000, characters: 2 ** 22 };

/** A chunk as it is read. */
export interface FileChunk {
  rows: SampleRow[];
  /** Each row's label as the data spells it. */
  answers: string[];
  /** Rows without text. */
  skipped: number;
  folder?: string;
  /** The batch that its last row is in. */
  table: Table;
}

/**
 * Cuts a file's rows into chunks. A row's own text decides whether it opens one, and names that chunk's folder. So
 * when rows are added, removed or changed, nearly all the others stay in the folder that has their cells.
 */
export async function* chunksOf(
  data: DataSource,
  labels: number,
  signal?: AbortSignal,
): AsyncGenerator<FileChunk> {
  const timesOpened = new Map<string, number>();
  const folderFor = (text: string): string => {
    const opener = hashValue(text);
    timesOpened.set(opener, (timesOpened.get(opener) ?? 0) + 1);
    return hashValue([opener, timesOpened.get(opener)]);
  };
  let chunk: FileChunk | undefined;
  let size = 0;
  for await (const { table, examples } of readInputs(data, signal)) {
    chunk = Object.assign(chunk ?? { rows: [], answers: [], skipped: 0 }, { table });
    const answerIn = answerReader(table, data);
    for (const [index, example] of examples.entries()) {
      if (!example) {
        chunk.skipped++;
        continue;
      }
      const text = shownKey(example);
      const own = Math.max(
        text.length,
        ROW_SIZE.least,
        ROW_SIZE.perAnswer * (example.options?.length ?? labels),
      );
      if (size >= CHUNK_SIZE.most || (size >= CHUNK_SIZE.least && crc32(text) % CHUNK_SIZE.usualRest < own)) {
        yield chunk;
        chunk = { rows: [], answers: [], skipped: 0, folder: folderFor(text), table };
        size = 0;
      }
      chunk.rows.push({ ...example, row: table.rows[index].row });
      chunk.answers.push(answerIn(table.rows[index]));
      size += own;
    }
  }
  if (!chunk?.rows.length) throw noText(chunk?.table.source ?? '');
  yield chunk;
}

/** Draws a sample from chunks as they come: the rows of lowest hash, whatever their order and their labels. */
export class Sampler {
  private drawn: [key: string, row: SampleRow][] = [];
  /** Rows with this key or a higher one have been left out. */
  private bound = '~';

  constructor(private readonly seed: number) {}

  /** In sample order, so any first part of them is a sample too. */
  get rows(): SampleRow[] {
    return this.drawn.map(([, row]) => row);
  }

  add(rows: SampleRow[]): void {
    const repeats = new Map<string, number>();
    const drawn = new Map(this.drawn);
    for (const row of rows) {
      const text = shownKey(row);
      const earlier = repeats.get(text) ?? 0;
      repeats.set(text, earlier + 1);
      const key = hash('sha256', `${this.seed}\n${earlier}\n${text}`);
      if (key < this.bound && !drawn.has(key)) drawn.set(key, row);
    }
    this.drawn = [...drawn].sort(([a], [b]) => (a < b ? -1 : 1));
    let characters = 0;
    const end = this.drawn.findIndex(([, row], index) => {
      characters += shownKey(row).length;
      return index >= (characters > SAMPLE_SIZE.characters ? SAMPLE_SIZE.fewestRows : SAMPLE_SIZE.rows);
    });
    if (end > 0) [[this.bound]] = this.drawn.splice(end);
  }
}
