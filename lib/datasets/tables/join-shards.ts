import { isDeepStrictEqual } from 'node:util';
import { InputError } from '../../errors.js';

import { quote } from '../../wording.js';
import { readDataFile } from './file.js';
import type { Reading } from './header.js';
import { fold, type Batch, type Shard, type Table } from './table.js';

/** Reads several files as one table. Their columns are matched by name. */
export async function* joinShards(files: Omit<Shard, 'offset'>[], reading: Reading): AsyncGenerator<Batch> {
  const shards: Shard[] = [];
  let columns: string[] = [];
  let first: Batch | undefined;
  let lastRow = 0;
  for (const { file, name } of files) {
    const offset = lastRow;
    shards.push({ file, name, offset });
    for await (const shard of readDataFile(file, { ...reading, name })) {
      const own = columnIds(shard.columns);
      if (shard.rows.length > 0) {
        if (!first || first.content === shard.content) first = shard;
        checkAlike(first, shard);
        const known = columnIds(columns);
        columns = [...columns, ...shard.columns.filter((_, index) => !known.includes(own[index]))];
      }
      const indexes = columnIds(columns).map((id) => own.indexOf(id));
      const rows = shard.rows.map(({ row, cells }) => ({
        row: offset + row,
        cells: indexes.map((index) => cells[index]),
      }));
      lastRow = rows.at(-1)?.row ?? lastRow;
      const { format, classNames } = first ?? shard;
      yield {
        source: reading.name,
        columns,
        rows,
        shards,
        format,
        classNames,
        content: shard.content,
        shard,
      };
    }
  }
}

/** Each column's name as it is compared, numbered where it repeats. */
function columnIds(columns: string[]): string[] {
  const seen = new Map<string, number>();
  return columns.map(fold).map((name) => {
    seen.set(name, (seen.get(name) ?? 0) + 1);
    return `${seen.get(name)} ${name}`;
  });
}

function checkAlike(first: Table, shard: Table): void {
  const refusal = (fault: string) =>
    new InputError(
      `${first.source} and ${shard.source} differ in ${fault}. Name only the files of one table.`,
    );
  const odd = missingColumn(first, shard) ?? missingColumn(shard, first);
  if (odd !== undefined) throw refusal(`their columns: only one has ${quote(odd)}`);
  if (!isDeepStrictEqual(first.classNames ?? new Map(), shard.classNames ?? new Map()))
    throw refusal('the names of their classes');
}

/** A column of `other` that `table` lacks. A JSON file has no header, and may lack any key but not all of them. */
function missingColumn(table: Table, other: Table): string | undefined {
  const own = new Set(table.columns.map(fold));
  const missing = other.columns.filter((column) => !own.has(fold(column)));
  const isJson = table.format === 'json' || table.format === 'jsonl';
  return isJson && missing.length < other.columns.length ? undefined : missing[0];
}
