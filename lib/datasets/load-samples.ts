import type { DataSource } from '../config/data-source.js';
import type { Label, TaskConfig } from '../config/types.js';
import { InputError } from '../errors.js';
import type { Table } from '../tables/core/table.js';
import { layoutColumnNames, readBuiltInLayout, withBuiltInColumns } from './built-in-layout.js';
import { classText, labelText, spacedText, valueText, type Column } from './cells.js';
import { classNamesOf, columnNames, findColumn, findLabelColumn, groupReader } from './columns.js';
import { loadDocuments, type Packs } from './documents.js';
import { exampleReader } from './examples.js';
import { loadFrozen } from './frozen.js';
import { goldOptions } from './gold-options.js';
import { marksNoLabel, matchClasses } from './labels.js';
import { FORMS_COLUMNS, isFormsTable, joinOnConcept } from './northeuralex.js';
import { readTable } from './read-table.js';
import { drawDemonstrations, drawSample, type Example, type Sample, type SampleRow } from './sample.js';
import { labelWarnings, tableWarnings, type Warn } from './warnings.js';

/** One sample of a task. It has one for each of its languages and seeds. */
export interface TaskSample {
  language?: string;
  seed: number;
  sample: Sample;
  /** The values in the data behind the sample's labels. */
  labels: Label[];
  /** A text task's long documents. */
  packs?: Packs;
}

/** All rows of a source that have text, for one language where the task has several. */
interface SourceRows {
  language?: string;
  table: Table;
  rows: SampleRow[];
  labels: Label[];
}

/** A row that has text, with its label or target as the data spells it. */
interface WrittenExample extends Example {
  row: number;
  answer: string;
  group?: string;
}

export async function loadSamples(task: TaskConfig, warn?: Warn): Promise<TaskSample[]> {
  if (task.data.frozen) return (await loadFrozen(task)).map((own) => ({ ...own, labels: task.labels ?? [] }));
  if (task.kind === 'text') return loadDocuments(task);
  const parts = await readRows(task, warn);
  const candidates =
    task.shots && task.shotsFrom ? await readShots(task, task.shotsFrom, parts[0].labels) : parts;
  return parts.flatMap((part, index) =>
    [task.seed].flat().map((seed) => ({
      language: part.language,
      seed,
      sample: toSample(part, candidates[index], task, seed),
      labels: part.labels,
    })),
  );
}

/** Reads the source of the demonstrations with the task's labels, and with its columns unless it names others. */
async function readShots(task: TaskConfig, shotsFrom: DataSource, labels: Label[]): Promise<SourceRows[]> {
  const { text, fields, options, label, firstClass, hub } = task.data;
  // A built-in's own columns apply only where the source has them.
  const isBuiltIn = hub !== undefined && hub === (await readBuiltInLayout(task.builtIn)).data.hub;
  const data = isBuiltIn ? shotsFrom : { text, fields, options, label, firstClass, ...shotsFrom };
  return readRows({ ...task, data, labels: labels.length > 0 ? labels : undefined });
}

async function readRows(task: TaskConfig, warn?: Warn): Promise<SourceRows[]> {
  if (task.languages) return readTranslations(task, task.languages);

  const layout = await readBuiltInLayout(task.builtIn);
  const table = await readTable(task.data, [
    ...columnNames(task.data),
    ...layoutColumnNames(layout, task.data),
  ]);
  for (const warning of tableWarnings(table, task)) warn?.(warning);
  const source = withBuiltInColumns(task.data, layout, table);
  const column = findLabelColumn(table, source);
  const examples = readExamples(
    table,
    source,
    column,
    task.kind === 'classification' ? classText : task.kind === 'choice' ? spacedText : valueText,
  );
  if (task.kind === 'completion') return [{ table, rows: toCompletionRows(table, examples), labels: [] }];
  if (task.kind === 'word') return [{ table, rows: examples.map(toWordRow), labels: [] }];

  const classNames = column && classNamesOf(table, column);
  if (task.kind === 'choice') {
    const answered = examples.map(({ row, options = [], answer }) => ({ row, options, answer }));
    const golds = goldOptions(table, answered, source.firstClass ?? (classNames && 0));
    return [{ table, rows: examples.map((example, index) => toRow(example, golds[index])), labels: [] }];
  }
  const answers = examples.map(({ row, answer }) => ({ row, value: answer }));
  const written = { source: table.source, shards: table.shards, answers, classNames };
  const { labels, golds } = matchClasses(written, task, layout.classNames);
  for (const warning of labelWarnings(written, { labels, golds }, task)) warn?.(warning);
  return [{ table, rows: examples.map((example) => toRow(example, golds.get(example.answer))), labels }];
}

async function readTranslations(task: TaskConfig, languages: string[]): Promise<SourceRows[]> {
  const { text = 'eng', label, unlabelled } = task.data;
  if (label !== undefined) {
    throw new InputError(
      (key) =>
        `Task ${task.name} takes its targets from a column for each language. Remove ${key('data.label')}.`,
    );
  }
  const read = await readTable(task.data, [text, languages, FORMS_COLUMNS].flat());
  const table = isFormsTable(read) ? joinOnConcept(read) : read;
  return languages.map((language) => {
    const fix = 'Name each column by its language code, or list only those that the data has in languages.';
    const source = { ...task.data, text: task.data.fields ? task.data.text : text };
    const examples = readExamples(table, source, unlabelled ? undefined : findColumn(table, language, fix));
    return { language, table, rows: examples.map(toWordRow), labels: [] };
  });
}

function readExamples(
  table: Table,
  source: DataSource,
  answerColumn: Column | undefined,
  spell = valueText,
): WrittenExample[] {
  const exampleIn = exampleReader(table, source);
  const groupOf = groupReader(table, source);
  const examples = table.rows.flatMap((row) => {
    const example = exampleIn(row);
    if (!example) return [];
    const answer = answerColumn ? labelText(table, row, answerColumn, spell) : '';
    return [{ ...example, row: row.row, answer, group: groupOf(row) }];
  });
  if (examples.length === 0) {
    throw new InputError(
      (key) => `${table.source} has no row with text. Check that ${key('data.text')} names the right column.`,
    );
  }
  return examples;
}

function toRow({ input, fields, options, row, group }: WrittenExample, gold?: number): SampleRow {
  return {
    input,
    ...(fields && { fields }),
    ...(options && { options }),
    ...(gold !== undefined && { gold }),
    row,
    ...(group !== undefined && { group }),
  };
}

/** Any text is an answer here, and so is -1. */
function toCompletionRows({ source }: Table, examples: WrittenExample[]): SampleRow[] {
  if (examples.every(({ answer }) => answer === ''))
    throw new InputError(
      (key) => `${source} has no answer to score. Name its column in ${key('data.label')}.`,
    );
  return examples.map((example) => ({
    ...toRow(example),
    ...(example.answer && { target: example.answer }),
  }));
}

function toWordRow(example: WrittenExample): SampleRow {
  return marksNoLabel(example.answer) ? toRow(example) : { ...toRow(example), target: example.answer };
}

function toSample(
  own: SourceRows,
  candidates: SourceRows,
  { shots, examples }: TaskConfig,
  seed: number,
): Sample {
  const { table, rows } = own;
  const labels = own.labels.map(({ word }) => word);
  const facts = {
    labels,
    source: table.source,
    available: rows.length,
    skipped: table.rows.length - rows.length,
  };
  if (!shots) return { rows: drawSample(rows, labels, seed, examples), ...facts };
  const ordered = drawSample(rows, labels, seed, Infinity);
  const { demonstrations, rest } = drawDemonstrations(
    candidates === own ? ordered : drawSample(candidates.rows, labels, seed, Infinity),
    ordered,
    { labels, shots, source: candidates.table.source },
  );
  return { rows: rest.slice(0, examples), demonstrations, ...facts };
}
