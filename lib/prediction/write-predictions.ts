import { isUtf8 } from 'node:buffer';
import type { MeasuredTask } from '../analysis/measured-task.js';
import { readBytes } from '../datasets/text-file.js';
import { rowError, type Table } from '../datasets/table.js';
import { ExplainedError } from '../errors.js';
import { measurePair } from '../runs/measure.js';
import type { Records, Run } from '../runs/run.js';
import { ONLY_PAIR } from '../runs/spec.js';
import type { Calibration } from '../selection/choices.js';
import { writeOutput } from '../write-output.js';
import { addedColumns } from './added-columns.js';
import { encodeTable, extendText } from './encode-table.js';
import { outputFormat, readInputs, type OutputFormat } from './files.js';
import { jointAnswers } from './probabilities.js';

const BOM = '\uFEFF';

/** What a run of `predict` wrote. */
export interface Prediction {
  out: string;
  /** The added columns: the label, then each label's probability. */
  columns: string[];
  prompts: string[];
  calibration: Calibration;
  /** The rows that got a label, and those without text. */
  rows: { labelled: number; skipped: number };
  counts: { label: string; rows: number }[];
}

/** Writes the file of a run whose cells are all stored. */
export async function writePredictions(run: Run): Promise<Prediction> {
  const [[pin], files, shards] = await Promise.all([run.pins(), run.read('files'), run.read('shards')]);
  const found = pin && (await measurePair(run, ONLY_PAIR, pin, new Set(shards?.keys)));
  if (!found?.measured || !files || !run.spec.prediction)
    throw new ExplainedError(
      `Parts of the run ${run.id} are damaged or gone. Run the predict command again.`,
    );
  return labelFile(found.measured, run.spec.prediction.calibration, files);
}

export async function labelFile(
  measured: MeasuredTask,
  calibration: Calibration,
  { data, out }: Records['files'],
): Promise<Prediction> {
  const { labels, rows: scored } = measured.sample;
  const answers = new Map(
    jointAnswers(measured, calibration).map((answer, row) => [scored[row].input, answer]),
  );
  const { table, inputs } = await readInputs(data);
  const columns = addedColumns(table.columns, labels);
  const rows = inputs.map((input, place) => {
    if (input === '') return columns.map(() => null);
    const answer = answers.get(input);
    if (answer) return [labels[answer.label], ...answer.probabilities];
    const fault =
      'its text has changed since the run began. Run the predict command again: stored cells are reused.';
    throw rowError(table.source, table.rows[place].row, fault);
  });

  const format = outputFormat(data.file, table, out);
  const added = { columns, rows };
  const text = format === 'as read' ? extendText(table, data, added) : encodeTable(table, added, format);
  await writeOutput(out, [(await needsMark(data.file, table, format)) ? BOM : '', ...text]);

  const skipped = inputs.filter((input) => input === '').length;
  return {
    out,
    columns,
    prompts: measured.prompts.map(({ text }) => text),
    calibration,
    rows: { labelled: inputs.length - skipped, skipped },
    counts: labels.map((label) => ({ label, rows: rows.filter(([given]) => given === label).length })),
  };
}

/** The output is UTF-8, which Excel sees only by its mark. A workbook, or text that was not plain UTF-8, gets one. */
async function needsMark(file: string, table: Table, format: OutputFormat | 'as read'): Promise<boolean> {
  if (format !== 'as read') return table.format === 'xlsx' && (format === 'csv' || format === 'tsv');
  const bytes = await readBytes(file);
  return !isUtf8(bytes) || bytes.toString('utf8', 0, 3) === BOM;
}
