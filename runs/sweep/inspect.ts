import { describeResult, type ResultName } from '../../lib/analysis/results.js';
import type { Pin } from '../../lib/backends/backend.js';
import { hasAccuracy, type TaskKind } from '../../lib/config/types.js';
import { withDocuments } from '../../lib/datasets/documents.js';
import { exampleKey, goldIndex, type SampleRow } from '../../lib/datasets/sample.js';
import { InputError } from '../../lib/errors.js';
import { cellRows, type Row } from '../../lib/export/rows.js';
import { promptKey } from '../../lib/prompts/cell-prompt.js';
import type { Grid } from '../../lib/scoring/grid.js';
import { unlessDamaged } from '../../lib/store/store.js';
import { summarise, summariseTask } from '../../lib/summary/summarise.js';
import type { TaskResult } from '../../lib/summary/summary.js';
import { requirePromptAnswers, type Run } from '../catalog/run.js';
import { measureTask, readCells } from '../results/measure.js';
import { outdatedCells } from '../results/outdated.js';
import { runFacts } from '../results/publish.js';
import { distinctExamples, type TaskCells } from '../spec/cells.js';
import { nameOf, resultsOf, type ResultIndex } from '../spec/spec.js';
import { Pager, type Paging } from './pager.js';
import { cellText, type CellText } from './show.js';

/** Of a document, only this many characters are shown. */
const SHOWN_CHARACTERS = 1000;

interface Opened {
  run: Run;
  result: ResultIndex;
  pin: Pin;
  cells: TaskCells;
}

export interface CellQuery {
  result: ResultName;
  /** Its index in the result's prompts. */
  prompt: number;
  /** Only the rows that it got wrong. */
  wrong?: boolean;
  /** How many rows of the sample to pass over. */
  from?: number;
}

export interface InspectedCell {
  /** As in `export --level cells`. */
  values: Row;
  text: CellText;
  /** The same cell's values in the base. */
  base?: Row;
  /** Where the text was cut: `text` has it as it was scored, or it lost its start, or the store doesn't tell how. */
  cut?: 'shown' | 'left' | 'unknown';
  /** In a text task. */
  document?: { start: string; isWhole: boolean; bytes: number };
}

export interface CellPage extends Paging {
  kind: TaskKind;
  /** Whether any row has an answer that is right or wrong. */
  canBeWrong: boolean;
  /** Where the predictions are a `predict`'s, and not the prompt's own. A base then has only its `prediction`. */
  answers?: 'fit';
  cells: InspectedCell[];
}

/** One result, as soon as all its cells are stored. */
export async function resultOf(run: Run, name: ResultName): Promise<TaskResult> {
  const isIt = (own: ResultName): boolean => describeResult(own) === describeResult(name);
  const summarised = (await run.read('summary'))?.results.find(isIt);
  if (summarised) {
    const index = resultsOf(run.spec).find((own) => isIt(nameOf(run.spec, own)));
    const outdated = index && (await outdatedCells(run, index).catch(unlessDamaged));
    return outdated ? { ...summarised, warnings: [outdated.warning, ...summarised.warnings] } : summarised;
  }
  const { result, pin } = await open(run, name);
  const { measured } = await measureTask(run, result, pin);
  if (!measured) throw unfinished(run, name);
  return summarise(runFacts(run, 0, []), [summariseTask(measured)]).results[0];
}

/** One prompt's cells, in the sample's order. With a base, only those whose prediction differs from the base's. */
export async function cellPage(
  run: Run,
  { result, prompt, wrong, from = 0 }: CellQuery,
  base?: { run: Run; model: string },
): Promise<CellPage> {
  const own = await open(run, result);
  const { sample, written, prompts, frame } = own.cells;
  if (!written[prompt]) throw new InputError(`${describeResult(result)} has no prompt number ${prompt}.`);
  const readBase =
    base && baseReader(await open(base.run, { ...result, model: base.model }), promptKey(prompts[prompt]));
  const canBeWrong = hasAccuracy(frame.kind) && sample.rows.some((row) => goldIndex(row) !== undefined);
  // Only a filter needs the cells of other pages, to count them.
  const [all, before] =
    wrong || readBase ? await Promise.all([read(own, sample.rows, prompt), readBase?.(sample.rows)]) : [];
  const isAsked = (row: SampleRow, at: number): boolean => {
    const [{ label, prediction }, inBase] = [all?.values[at] ?? {}, before?.get(exampleKey(row))];
    if (before && (!inBase || inBase.prediction === prediction)) return false;
    return (
      !wrong || (canBeWrong && label !== null && prediction !== label && !isRightOption(row, all?.values[at]))
    );
  };
  const pager = new Pager(from);
  const rows = sample.rows.filter((row, at) => isAsked(row, at) && pager.takes(at));
  const found = rows.length > 0 ? await read(own, rows, prompt) : undefined;
  const cells: InspectedCell[] = [];
  for (const [at, values] of found?.values.entries() ?? []) {
    const [row, kept] = [rows[at], found?.kept?.get(at)];
    const text = cellText(run.spec.tasks[own.result.task], sample, { prompt: written[prompt], row, kept }, [
      Boolean(frame.chat),
    ]);
    const cut = values.input_truncated ? (frame.harness ? 'left' : kept ? 'shown' : 'unknown') : undefined;
    const document = frame.kind === 'text' ? await documentOf(run, row) : undefined;
    cells.push({ values, text, base: before?.get(exampleKey(row)), cut, document });
  }
  return { kind: frame.kind, canBeWrong, cells, ...pager.result };
}

/** A harness's row may have several right options. */
function isRightOption({ right = [] }: SampleRow, values?: Row): boolean {
  return right.some((option) => (values?.labels as string[])[option] === values?.prediction);
}

async function documentOf({ store }: Run, row: SampleRow): Promise<InspectedCell['document']> {
  const [{ input }] = await withDocuments([row], (hash) => store.getBlob(hash));
  const isWhole = input.length <= SHOWN_CHARACTERS;
  const start = isWhole ? input : `${input.slice(0, SHOWN_CHARACTERS).toWellFormed()}…`;
  return { start, isWhole, bytes: row.size?.bytes ?? Buffer.byteLength(input) };
}

/** Gives a function that finds the base's cells of the same prompt and examples. */
function baseReader(base: Opened, prompt: string): (rows: SampleRow[]) => Promise<Map<string, Row>> {
  const index = base.cells.prompts.findIndex((own) => promptKey(own) === prompt);
  if (index < 0) throw new InputError(`The run ${base.run.id} lacks this prompt.`);
  const byKey = new Map(base.cells.sample.rows.map((row) => [exampleKey(row), row]));
  return async (rows) => {
    const shared = rows.flatMap((row) => byKey.get(exampleKey(row)) ?? []);
    const found = shared.length > 0 ? (await read(base, shared, index)).values : [];
    return new Map(found.map((values, at) => [exampleKey(shared[at]), values]));
  };
}

async function open(run: Run, name: ResultName): Promise<Opened> {
  requirePromptAnswers(run);
  const result = resultsOf(run.spec).find(
    (own) => describeResult(nameOf(run.spec, own)) === describeResult(name),
  );
  if (!result) throw new InputError(`The run ${run.id} has no result ${describeResult(name)}.`);
  const pin = (await run.pins())[result.model];
  if (!pin) throw unfinished(run, name);
  return { run, result, pin, cells: await run.cells(result, pin) };
}

async function read(
  { run, result, pin, cells }: Opened,
  rows: SampleRow[],
  prompt: number,
): Promise<{ values: Row[]; kept: Grid['kept'] }> {
  const sample = { ...cells.sample, rows };
  const part = {
    ...cells,
    ...distinctExamples(sample),
    sample,
    written: [cells.written[prompt]],
    prompts: [cells.prompts[prompt]],
  };
  const preferred = new Set((await run.read('shards'))?.keys);
  const { measured, missing } = await readCells(
    run,
    result,
    pin,
    [part, { ...part, examples: [] }],
    preferred,
  );
  if (missing > 0) throw unfinished(run, nameOf(run.spec, result));
  const found = [];
  for await (const values of cellRows(run.id, [measured]).rows) found.push(values);
  return { values: found, kept: measured.grid.kept };
}

function unfinished(run: Run, name: ResultName): Error {
  return new InputError(
    `Not all cells of ${describeResult(name)} are stored. ${run.command('status')} says why.`,
  );
}
