import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { openRun } from '../../client/results.js';
import { describeResult } from '../../lib/analysis/results.js';
import { InputError } from '../../lib/errors.js';
import { encodeRows, encodeSheets, tableRows } from '../../lib/export/encode-rows.js';
import type { Row, Rows } from '../../lib/export/rows.js';
import { writeOutput, type Chunks } from '../../lib/files.js';
import { groupBy } from '../../lib/lists.js';
import type { Figure } from '../../lib/report/figures/draw.js';
import { tableToCsv, tableToMarkdown } from '../../lib/report/tables/formats.js';
import { tableToLatex } from '../../lib/report/tables/latex.js';
import { joinTables, tableRecords, type ReportTable } from '../../lib/report/tables/table.js';
import type { Summary } from '../../lib/summary/summary.js';
import { counted, listed } from '../../lib/wording.js';
import type { Run } from '../../runs/catalog/run.js';
import { outdatedWarnings } from '../../runs/results/outdated.js';
import { shownSummary, summarySoFar } from '../../runs/results/shown-summary.js';
import { printResult, say, type ResultFlags } from '../print/output.js';
import { describeUnfinished } from '../print/sweep.js';

/** Each format's endings, the usual one first. */
const ENDINGS = {
  csv: ['csv'],
  jsonl: ['jsonl', 'ndjson'],
  json: ['json'],
  arrow: ['arrow', 'feather', 'ipc'],
  parquet: ['parquet', 'pq'],
  xlsx: ['xlsx'],
  latex: ['tex'],
  markdown: ['md', 'markdown'],
  svg: ['svg'],
  pdf: ['pdf'],
  png: ['png'],
};
type Format = keyof typeof ENDINGS;

const MOST_NAMED = 4;

const OTHER_FORMATS =
  /^(tsv|tab|xl[st][mbx]?|ods|numbers|arrows|orc|avro|h5|hdf5?|pkl|pickle|np[yz]|rds|rdata|dta|sav|db|sqlite3?|duckdb|sql|xml|ya?ml|toml|html?|docx?|pptx?|rtf|jpe?g|gif|webp|eps|gz|gzip|bz2|xz|zst|zip|tar|tgz|7z)$/;
const NOT_TEXT: Partial<Record<Format, string>> = {
  arrow: 'Arrow',
  parquet: 'Parquet',
  xlsx: 'A workbook',
  pdf: 'PDF',
  png: 'PNG',
};

export interface ExportFlags extends ResultFlags {
  level?: 'prompts' | 'cells';
  table?: string;
  figure?: string;
  config?: string;
  format?: Format | 'tensorboard' | 'lm-eval';
  out?: string;
}

const TABLE_FORMATS = {
  csv: (table: ReportTable) => [tableToCsv(table)],
  jsonl: (table: ReportTable) =>
    tableRecords(table).map((row) => `${JSON.stringify({ table: table.id, ...row })}\n`),
  json: (table: ReportTable) => [`${JSON.stringify(tableRecords(table), null, 2)}\n`],
  latex: (table: ReportTable) => [tableToLatex(table)],
  markdown: (table: ReportTable) => [tableToMarkdown(table)],
  arrow: (table: ReportTable) => encodeRows(tableRows(table), 'arrow'),
  parquet: (table: ReportTable) => encodeRows(tableRows(table), 'parquet'),
};

interface Exported {
  run: Run;
  summary: Summary;
}

export async function exportRuns(idsOrNames: string[], flags: ExportFlags): Promise<void> {
  if (flags.config !== undefined) return exportConfigOf(idsOrNames, flags.config, flags);
  const onlyRows =
    [flags.table, flags.figure].every((id) => id === undefined) &&
    flags.format !== 'tensorboard' &&
    flags.format !== 'lm-eval';
  const runs: Exported[] = [];
  for (const idOrName of idsOrNames) {
    const run = await openRun(idOrName, flags);
    if (runs.some((earlier) => earlier.run.id === run.id))
      throw new InputError(`The run ${run.id} is named twice, so its rows would count twice. Name it once.`);
    const summary = await (onlyRows ? summarySoFar : shownSummary)(run);
    if (summary.missing.length > 0)
      say(`warning: The run ${summary.run} is incomplete. ${describeUnfinished(summary)}`);
    for (const warning of await outdatedWarnings(run, summary)) say(`warning: ${warning}`);
    runs.push({ run, summary });
  }
  if (flags.format === 'tensorboard' || flags.format === 'lm-eval') {
    if (flags.table ?? flags.figure ?? flags.level)
      throw new InputError(
        `--format ${flags.format} writes all of a run's metrics. Leave out --table, --figure and --level.`,
      );
    const { exportMetrics } = await import('./export-metrics.js');
    return exportMetrics(
      runs.map(({ summary }) => summary),
      flags.format,
      flags.out,
    );
  }
  if (flags.table !== undefined) return exportTables(await tablesOf(runs), flags.table, flags);
  if (flags.figure !== undefined) return exportFigures(runs, flags.figure, flags);
  const format = formatOf(flags, 'Rows', ['csv', 'jsonl', 'json', 'arrow', 'parquet', 'xlsx']);
  await write(flags.out, encodeRows(await rowsOf(runs, flags.level ?? 'prompts'), format));
}

async function exportConfigOf(idsOrNames: string[], folder: string, flags: ExportFlags): Promise<void> {
  if (idsOrNames.length > 1)
    throw new InputError('--config takes one run. Export each to a folder of its own.');
  const { exportConfig } = await import('../../runs/handover/export-config.js');
  const exported = await exportConfig(await openRun(idsOrNames[0], flags), folder);
  for (const warning of exported.warnings) say(`warning: ${warning}`);
  printResult(exported, flags, () => exported.config);
}

/** Every kind of run has the same columns at one level. */
async function rowsOf(runs: Exported[], level: 'prompts' | 'cells'): Promise<Rows> {
  const parts = await Promise.all(runs.map(({ run, summary }) => run.kind.rows(run, summary, level)));
  async function* rows(): AsyncGenerator<Row> {
    for (const part of parts) yield* part.rows;
  }
  return { columns: parts[0].columns, rows: rows() };
}

async function tablesOf(runs: Exported[]): Promise<ReportTable[]> {
  const tables: { run: string; table: ReportTable }[] = [];
  for (const { run, summary } of runs) {
    const marked = (table: ReportTable) => ({
      ...table,
      note: [table.note, describeIncomplete(summary)].filter(Boolean).join(' '),
    });
    tables.push(
      ...(await run.kind.report(run, summary)).tables.map((table) => ({ run: run.id, table: marked(table) })),
    );
  }
  if (runs.length === 1) return tables.map(({ table }) => table);
  return groupBy(tables, ({ table }) => table.id).map(joinTables);
}

/** A table for readers says so itself, since it may be pasted far from the warning. */
function describeIncomplete({ missing }: Summary): string {
  const names =
    missing.length > MOST_NAMED ? counted(missing.length, 'result') : listed(missing.map(describeResult));
  return missing.length > 0 ? `The run is incomplete, and lacks ${names}.` : '';
}

async function exportTables(tables: ReportTable[], id: string, flags: ExportFlags): Promise<void> {
  const format = formatOf(flags, 'Tables', [
    'csv',
    'jsonl',
    'json',
    'arrow',
    'parquet',
    'xlsx',
    'latex',
    'markdown',
  ]);
  const picked = pick(tables, id, 'table');
  if (format === 'xlsx')
    return write(
      flags.out,
      encodeSheets(Object.fromEntries(picked.map((table) => [table.id, tableRows(table)]))),
    );
  if (format === 'jsonl' || format === 'latex' || format === 'markdown') {
    const texts = picked.map((table) => TABLE_FORMATS[format](table).join(''));
    return write(flags.out, [texts.join(format === 'jsonl' ? '' : '\n')]);
  }
  const files = picked.map((table) => ({ id: table.id, chunks: TABLE_FORMATS[format](table) }));
  await (id === 'all' ? writeEach(files, format, flags.out) : write(flags.out, files[0].chunks));
}

async function exportFigures(runs: Exported[], id: string, flags: ExportFlags): Promise<void> {
  const format = formatOf(flags, 'Figures', ['svg', 'pdf', 'png']);
  const { summaryFigures } = await import('../../lib/report/figures/all.js');
  const { figureToPdf, figureToPng, hasUndrawnLetters } = await import('../../lib/report/figures/files.js');
  const figures = runs.flatMap(({ run, summary }) =>
    summaryFigures(summary).map((figure) => ({
      ...figure,
      id: runs.length > 1 ? `${run.id}-${figure.id}` : figure.id,
    })),
  );
  const picked = pick(figures, id, 'figure');
  if (format !== 'svg' && picked.some(hasUndrawnLetters))
    say(
      'warning: The font of PDF and PNG figures lacks some letters of a name. Export it as SVG, or give it another name.',
    );
  async function* chunksOf(figure: Figure): AsyncGenerator<string | Uint8Array> {
    yield format === 'svg' ? figure.svg : await { pdf: figureToPdf, png: figureToPng }[format](figure);
  }
  const files = picked.map((figure) => ({ id: figure.id, chunks: chunksOf(figure) }));
  await (id === 'all' ? writeEach(files, format, flags.out) : write(flags.out, files[0].chunks));
}

/** The format asked for, else the one that --out's ending names, else the first. */
function formatOf<Allowed extends Format>(flags: ExportFlags, what: string, allowed: Allowed[]): Allowed {
  const ending = path
    .extname(flags.out ?? '')
    .slice(1)
    .toLowerCase();
  const wanted = (flags.json ? 'json' : flags.format) ?? formatNamedBy(ending);
  if (wanted === undefined) {
    const mayBeFolder = flags.table === 'all' || flags.figure === 'all';
    if (ending !== '' && !mayBeFolder)
      say(`warning: The ending .${ending} names no format, so the file is ${allowed[0]}.`);
    return allowed[0];
  }
  const format = allowed.find((candidate) => candidate === wanted);
  if (!format)
    throw new InputError(`${what} can't be written as ${wanted}. Choose from: ${allowed.join(', ')}.`);
  if (NOT_TEXT[format] && !flags.out && process.stdout.isTTY)
    throw new InputError(`${NOT_TEXT[format]} is not text. Name a file with --out.`);
  return format;
}

function formatNamedBy(ending: string): string | undefined {
  if (OTHER_FORMATS.test(ending)) return ending;
  return Object.entries(ENDINGS).find(([, endings]) => endings.includes(ending))?.[0];
}

function pick<T extends { id: string }>(items: T[], id: string, kind: string): T[] {
  const picked = items.filter((item) => id === 'all' || item.id === id);
  if (picked.length > 0) return picked;
  throw new InputError(
    `The run has no ${kind} "${id}". It has: ${items.map((item) => item.id).join(', ') || 'none'}.`,
  );
}

async function writeEach(
  files: { id: string; chunks: Chunks }[],
  format: Format,
  folder?: string,
): Promise<void> {
  if (!folder) throw new InputError(`"all" makes one ${format} file for each. Name a folder with --out.`);
  for (const { id, chunks } of files)
    await writeOutput(path.join(folder, `${id}.${ENDINGS[format][0]}`), chunks);
  say(`Wrote ${files.length} files to ${folder}.`);
}

function write(file: string | undefined, chunks: Chunks): Promise<void> {
  return file ? writeOutput(file, chunks) : pipeline(chunks, process.stdout, { end: false });
}
