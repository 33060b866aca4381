export const FORMATS = ['csv', 'tsv', 'json', 'jsonl', 'parquet', 'xlsx', 'arrow'] as const;
export type Format = (typeof FORMATS)[number];
export type OutputFormat = Format | 'xlsm';

/** The keys of `data` that say which files to read, and how. */
export interface FileOptions {
  file?: string | string[];
  split?: string;
  format?: Format;
  encoding?: string;
  delimiter?: string;
  quoted?: boolean;
  sheet?: string;
  headerRow?: number;
  columns?: string[];
}

/** A file being read. */
export interface Reading {
  /** The file's name, for messages. */
  name: string;
  source: FileOptions;
  /** The column names that the caller may use. They tell the header from a title above it. */
  expected: string[];
  /** Its batches are used one at a time, so it may be of any size. */
  streamed?: boolean;
}
