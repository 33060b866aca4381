import { Table, tableFromIPC, tableToIPC, type Schema } from 'apache-arrow';
import type { FileMetaData, KeyValue } from 'hyparquet';

/** Where Arrow's writers note what Parquet has no type for, such as a duration, a time zone or categories. */
const ARROW_SCHEMA = 'ARROW:schema';

export function notesOf({ key_value_metadata: notes = [] }: FileMetaData): Map<string, string> {
  return new Map(notes.map(({ key, value = '' }) => [key, value]));
}

/** Undefined also where the note has a type that the library doesn't know. */
export function notedSchema(metadata: FileMetaData): Schema | undefined {
  const note = notesOf(metadata).get(ARROW_SCHEMA);
  try {
    return note ? tableFromIPC(new Uint8Array(Buffer.from(note, 'base64'))).schema : undefined;
  } catch {
    return undefined;
  }
}

export function withSchema(notes: Map<string, string>, schema?: Schema): KeyValue[] {
  const others = [...notes].flatMap(([key, value]) => (key === ARROW_SCHEMA ? [] : { key, value }));
  if (!schema) return others;
  return [
    ...others,
    { key: ARROW_SCHEMA, value: Buffer.from(tableToIPC(new Table(schema, []))).toString('base64') },
  ];
}
