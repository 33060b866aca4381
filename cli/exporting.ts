import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { readSummary } from '../client/results.js';
import { readRows } from '../client/rows.js';
import type { Summary } from '../lib/analysis/summary.js';
import { InputError } from '../lib/errors.js';
import { encodeRows, type Chunks } from '../lib/export/encode-rows.js';
import { tableToCsv } from '../lib/report/csv.js';
import { tableToLatex } from '../lib/report/latex.js';
import { tableToMarkdown } from '../lib/report/markdown.js';
import { tableRecords, type ReportTable } from '../lib/report/table-model.js';
import { summaryTables } from '../lib/report/tables.js';
import { writeOutput } from '../lib/write-output.js';
import type { ResultFlags } from './options.js';
import { say } from './output.js';
import { describeUnfinished } from './run-result.js';

const ENDINGS = {
  csv: 'csv',
  jsonl: 'jsonl',
  json: 'json',
  arrow: 'arrow',
  latex: 'tex',
  markdown: 'md',
  svg: 'svg',
};
type Format = keyof typeof ENDINGS;

export interface ExportFlags extends ResultFlags {
  level?: 'prompts' | 'cells';
  table?: string;
  figure?: string;
  format?: Format;
  out?: string;
}

const TABLE_FORMATS = {
  csv: tableToCsv,
  jsonl: (table: ReportTable) =>
    tableRecords(table)
      .map((row) => `${JSON.stringify({ table: table.id, ...row })}\n`)
      .join(''),
  json: (table: ReportTable) => `${JSON.stringify(tableRecords(table), null, 2)}\n`,
  latex: tableToLatex,
  markdown: tableToMarkdown,
};

export async function exportRun(run: string, flags: ExportFlags): Promise<void> {
  const summary = await readSummary(run, flags);
  if (summary.missing.length > 0)
    say(`warning: The run ${summary.run} is incomplete. ${describeUnfinished(summary)}`);
  if (flags.table !== undefined) return exportTables(summary, flags.table, flags);
  if (flags.figure !== undefined) return exportFigures(summary, flags.figure, flags);
  const format = formatOf(flags, 'Rows', ['csv', 'jsonl', 'json', 'arrow']);
  if (format === 'arrow' && !flags.out && process.stdout.isTTY) {
    throw new InputError('Arrow is not text. Name a file with --out.');
  }
  await write(flags.out, encodeRows(await readRows(summary.run, flags.level ?? 'prompts', flags), format));
}

async function exportTables(summary: Summary, id: string, flags: ExportFlags): Promise<void> {
  const format = formatOf(flags, 'Tables', ['csv', 'jsonl', 'json', 'latex', 'markdown']);
  const texts = pick(summaryTables(summary), id, 'table').map((table) => ({
    ...table,
    text: TABLE_FORMATS[format](table),
  }));
  if (id === 'all' && (format === 'csv' || format === 'json')) return writeEach(texts, format, flags.out);
  await write(flags.out, [texts.map(({ text }) => text).join(format === 'jsonl' ? '' : '\n')]);
}

async function exportFigures(summary: Summary, id: string, flags: ExportFlags): Promise<void> {
  const format = formatOf(flags, 'Figures', ['svg']);
  const { summaryFigures } = await import('../lib/report/figures.js');
  const texts = pick(await summaryFigures(summary), id, 'figure').map((figure) => ({
    ...figure,
    text: figure.svg,
  }));
  await (id === 'all' ? writeEach(texts, format, flags.out) : write(flags.out, [texts[0].text]));
}

/** The format asked for, else the one that --out's ending names, else the first. */
function formatOf<Allowed extends Format>(flags: ExportFlags, what: string, allowed: Allowed[]): Allowed {
  const asked = flags.json ? 'json' : flags.format;
  const ending = path
    .extname(flags.out ?? '')
    .slice(1)
    .toLowerCase();
  const format = allowed.find((candidate) => (asked ? candidate === asked : ENDINGS[candidate] === ending));
  if (asked && !format)
    throw new InputError(`${what} can't be written as ${asked}. Choose from: ${allowed.join(', ')}.`);
  return format ?? allowed[0];
}

function pick<T extends { id: string }>(items: T[], id: string, kind: string): T[] {
  const picked = items.filter((item) => id === 'all' || item.id === id);
  if (picked.length > 0) return picked;
  throw new InputError(
    `The run has no ${kind} "${id}". It has: ${items.map((item) => item.id).join(', ') || 'none'}.`,
  );
}

async function writeEach(
  texts: { id: string; text: string }[],
  format: Format,
  folder?: string,
): Promise<void> {
  if (!folder) throw new InputError(`"all" makes one ${format} file for each. Name a folder with --out.`);
  for (const { id, text } of texts) await writeOutput(path.join(folder, `${id}.${ENDINGS[format]}`), [text]);
  say(`Wrote ${texts.length} files to ${folder}.`);
}

function write(file: string | undefined, chunks: Chunks | string[]): Promise<void> {
  return file ? writeOutput(file, chunks) : pipeline(chunks, process.stdout, { end: false });
}
