import { describeResult, type ResultName } from '../../lib/analysis/results.js';
import type { Pin } from '../../lib/backends/backend.js';
import { hasAccuracy } from '../../lib/config/types.js';
import { exampleKey, type SampleRow } from '../../lib/datasets/sample.js';
import { InputError } from '../../lib/errors.js';
import { cellRows, type Row } from '../../lib/export/rows.js';
import { promptKey } from '../../lib/prompts/cell-prompt.js';
import { unlessDamaged } from '../../lib/store/store.js';
import { summarise, summariseTask } from '../../lib/summary/summarise.js';
import type { TaskResult } from '../../lib/summary/summary.js';
import { requirePromptAnswers, type Run } from '../catalog/run.js';
import { measureTask, readCells } from '../results/measure.js';
import { outdatedCells } from '../results/outdated.js';
import { runFacts } from '../results/publish.js';
import { distinctExamples, type TaskCells } from '../spec/cells.js';
import { nameOf, resultsOf, type ResultIndex } from '../spec/spec.js';
import { cellText, type CellText } from './show.js';

export const PAGE_CELLS = 50;
/** Rows are read in windows that double, so a page costs little more than the rows that it passes over. */
const FIRST_WINDOW = 200;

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
}

export interface CellPage {
  /** Where the predictions are a `predict`'s, and not the prompt's own. A base then has only its `prediction`. */
  answers?: 'fit';
  cells: InspectedCell[];
  /** The `from` of the next page. Absent at the sample's end. */
  next?: number;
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
  const cells: InspectedCell[] = [];
  for (let start = from, size = FIRST_WINDOW; start < sample.rows.length; start += size, size *= 2) {
    const rows = sample.rows.slice(start, start + size);
    const [found, before] = await Promise.all([read(own, rows, prompt), readBase?.(rows)]);
    for (const [at, values] of found.entries()) {
      const row = rows[at];
      const inBase = before?.get(exampleKey(row));
      if (before && (!inBase || inBase.prediction === values.prediction)) continue;
      if (wrong && (values.label === null || !hasAccuracy(frame.kind) || values.prediction === values.label))
        continue;
      if (cells.length === PAGE_CELLS) return { cells, next: start + at };
      const text = cellText(run.spec.tasks[own.result.task], sample, { prompt: written[prompt], row }, [
        Boolean(frame.chat),
      ]);
      cells.push({ values, text, base: inBase });
    }
  }
  return { cells };
}

/** Gives a function that finds the base's cells of the same prompt and examples. */
function baseReader(base: Opened, prompt: string): (rows: SampleRow[]) => Promise<Map<string, Row>> {
  const index = base.cells.prompts.findIndex((own) => promptKey(own) === prompt);
  if (index < 0) throw new InputError(`The run ${base.run.id} lacks this prompt.`);
  const byKey = new Map(base.cells.sample.rows.map((row) => [exampleKey(row), row]));
  return async (rows) => {
    const shared = rows.flatMap((row) => byKey.get(exampleKey(row)) ?? []);
    const found = shared.length > 0 ? await read(base, shared, index) : [];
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

async function read({ run, result, pin, cells }: Opened, rows: SampleRow[], prompt: number): Promise<Row[]> {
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
  return found;
}

function unfinished(run: Run, name: ResultName): Error {
  return new InputError(
    `Not all cells of ${describeResult(name)} are stored. \`spellsweep status ${run.id}\` says why.`,
  );
}
