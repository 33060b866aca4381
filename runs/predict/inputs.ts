import path from 'node:path';
import type { DataSource } from '../../lib/config/data-source.js';
import { exampleReader } from '../../lib/datasets/examples.js';
import { readBatches } from '../../lib/datasets/read-table.js';
import type { Example, Sample } from '../../lib/datasets/sample.js';
import type { Batch } from '../../lib/tables/core/table.js';
import { InputError, StoppedError } from '../../lib/errors.js';

/** How far down a column is looked for. A row of JSON may lack any key, and so may a small shard. */
const BATCHES_TO_SEARCH = 8;

export interface Inputs {
  table: Batch;
  /** For each of the table's rows. Undefined where the row has no text. */
  examples: (Example | undefined)[];
}

/** A file's rows and their examples, a batch at a time. */
export async function* readInputs(data: DataSource, signal?: AbortSignal): AsyncGenerator<Inputs> {
  let exampleIn: ReturnType<typeof exampleReader> | undefined;
  let fault: unknown;
  const waiting: Batch[] = [];
  for await (const batch of readBatches(data)) {
    if (signal?.aborted)
      throw new StoppedError('Stopped. Repeat the command to go on: stored cells are reused.');
    waiting.push(batch);
    try {
      exampleIn ??= exampleReader(batch, data);
    } catch (error) {
      fault = error;
      if (waiting.length < BATCHES_TO_SEARCH) continue;
      break;
    }
    for (const table of waiting.splice(0)) yield { table, examples: table.rows.map(exampleIn) };
  }
  if (!exampleIn) throw fault;
}

/** The path that names an input. Several files count as the pattern that a shell may have expanded to them. */
export function pathOfInput(files: string | string[]): string {
  return typeof files === 'string' ? files : path.join(path.dirname(files[0]), '*');
}

/** The first row with text, which shows the parts that every example has. */
export async function firstExample(data: DataSource): Promise<Pick<Sample, 'source' | 'rows'>> {
  let source = '';
  for await (const { table, examples } of readInputs(data)) {
    source = table.source;
    const index = examples.findIndex(Boolean);
    if (index >= 0)
      return { source, rows: [{ ...(examples[index] as Example), row: table.rows[index].row }] };
  }
  throw noText(source);
}

export function noText(source: string): InputError {
  return new InputError(`${source} has no row with text. Check that --text names the right column.`);
}
