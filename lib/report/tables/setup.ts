import { scoresCompare } from '../../analysis/results.js';
import { meanOfPresent } from '../../analysis/statistics.js';
import { groupBy } from '../../lists.js';
import { META_PROMPTS } from '../../prompts/meta-prompts.js';
import type { Summary, TaskResult } from '../../summary/summary.js';
import { parameterCount } from '../../wording.js';
import { POOL_SIZES } from '../paper/numbers.js';
import {
  FORMATS,
  grouped,
  numberColumn,
  printedColumn,
  RESULT,
  resultRows,
  TASK,
  textColumn,
  type ResultRow,
} from './columns.js';
import { buildTable, type ReportTable } from './table.js';

const STEPS = [0, 1, 2];

/** One result for each task: a pool is the same for every model and language. */
export function onePerTask(results: TaskResult[]): TaskResult[] {
  return groupBy(results, (result) => result.task).map(([first]) => first);
}

/** The paper's Table 3. */
export function poolsTable({ results }: Summary): ReportTable {
  const sizeAfter = (step: number) =>
    numberColumn<ResultRow>(
      String(step),
      `Step ${step}`,
      FORMATS.count,
      ({ result }) => result.poolSizes.findLast((size) => size.step <= step)?.prompts,
    );
  const printedAfter = (step: number) =>
    printedColumn<ResultRow>(
      String(step),
      `Step ${step}`,
      'plain',
      ({ result }) => POOL_SIZES[result.builtIn ?? '']?.[step],
    );
  return buildTable(
    {
      id: 'pools',
      title: 'Size of each prompt pool',
      note: 'Cumulative: step 0 is the seeds, step 1 adds paraphrases, and step 2 adds backtranslations.',
    },
    resultRows(onePerTask(results)),
    [
      TASK,
      numberColumn('prompts', 'Prompts', FORMATS.count, ({ result }) => result.prompts.length),
      ...grouped('step', 'This run', STEPS.map(sizeAfter)),
      ...grouped('paper_step', 'Paper', STEPS.map(printedAfter)),
    ],
  );
}

/** The paper's Tables 4 and 11. */
export function seedsTable({ results }: Summary): ReportTable {
  const rows = onePerTask(results).flatMap((result) =>
    result.prompts
      .filter(({ step }) => step === 0)
      .map((seed) => ({
        result,
        seed,
        children: result.prompts.filter(({ parent }) => parent === seed.prompt),
      })),
  );
  return buildTable(
    {
      id: 'seeds',
      title: 'Seed prompts and what was made from them',
      note: 'The count is of prompts made directly from the seed.',
    },
    rows,
    [
      TASK,
      textColumn('seed', 'Seed', ({ seed }) => seed.prompt),
      numberColumn('paraphrases', 'Paraphrases', FORMATS.count, ({ children }) => children.length),
      textColumn('example', 'For example', ({ children }) => children.at(0)?.prompt),
    ],
  );
}

export function metaPromptsTable({ results }: Summary): ReportTable {
  return buildTable(
    {
      id: 'meta-prompts',
      title: 'The meta-prompts that ask for paraphrases',
      note: 'The paper’s Table 2, which step 1 of spellsweep expand uses. The built-in pools’ paraphrases were written without them.',
    },
    results.some(({ poolSizes }) => poolSizes.length > 0) ? META_PROMPTS : [],
    [textColumn('meta_prompt', 'Meta-prompt', (text: string) => text)],
  );
}

export function dataTable({ results }: Summary): ReportTable {
  const counted = (key: string, title: string, read: (result: TaskResult) => number) =>
    numberColumn<ResultRow>(key, title, FORMATS.count, ({ result }) => read(result));
  return buildTable(
    {
      id: 'data',
      title: 'Data',
      note: 'Skipped rows have no text. In a merged cell, a token spans the join between context and label.',
    },
    resultRows(results),
    [
      ...RESULT,
      textColumn('source', 'Source', ({ result }) => result.source),
      counted('available', 'Rows', (result) => result.availableRows),
      counted('skipped', 'Skipped', (result) => result.skippedRows),
      counted('examples', 'Examples', (result) => result.examples),
      counted('labelled', 'Labelled', (result) => result.labelledExamples),
      counted('truncated', 'Truncated', (result) => result.truncatedInputs),
      counted('merged', 'Merged cells', (result) => result.mergedCells),
      {
        ...numberColumn<ResultRow>('shots', 'Shots', FORMATS.count, ({ result }) => result.shots || null),
        optional: true,
      },
    ],
  );
}

export function textsTable({ results }: Summary): ReportTable {
  const quoted = (text?: string) => (text === undefined ? null : JSON.stringify(text));
  return buildTable(
    {
      id: 'labels',
      title: 'Label words and templates',
      note: 'A label follows its context after one space, or directly after an opening quote or bracket, unless a separator is given.',
    },
    resultRows(
      onePerTask(results).filter((result) => result.labels.length > 0 || result.separator !== undefined),
    ),
    [
      TASK,
      textColumn('labels', 'Label words', ({ result }) => result.labels.join(', ') || null),
      textColumn('template', 'Template', ({ result }) => quoted(result.template)),
      textColumn('separator', 'Separator', ({ result }) => quoted(result.separator)),
    ],
  );
}

export function onlyPromptsTable({ results }: Summary): ReportTable {
  return buildTable(
    { id: 'only-prompts', title: 'Each task’s prompt', note: '' },
    resultRows(
      onePerTask(results).filter(
        ({ kind, prompts, lmEval }) => prompts.length === 1 && kind !== 'text' && !lmEval,
      ),
    ),
    [TASK, textColumn('prompt', 'Prompt', ({ result }) => result.prompts[0].prompt)],
  );
}

/** Section 5, on model sizes. */
export function modelsTable({ results }: Summary): ReportTable {
  const meanOf = (own: TaskResult[]): number | null =>
    meanOfPresent(
      own
        .filter((result) => !result.language && scoresCompare(result))
        .map(({ correlations }) => correlations.score.spearman.r),
    );
  const tasks = results.some(({ language }) => language) ? 'other than translation' : 'that have one';
  const note =
    meanOf(results) === null
      ? ''
      : `Mean Spearman is that of perplexity with score, over the tasks ${tasks}.`;
  return buildTable<TaskResult[]>(
    { id: 'models', title: 'Models', note },
    groupBy(results, (result) => result.model),
    [
      textColumn('model', 'Model', ([{ model }]) => model),
      { ...textColumn<TaskResult[]>('id', 'Id', ([{ modelId }]) => modelId), optional: true },
      numberColumn('parameters', 'Parameters', parameterCount, ([{ parameters }]) => parameters),
      textColumn('dtype', 'Precision', ([{ dtype }]) => dtype),
      {
        ...numberColumn<TaskResult[]>('rounding', 'Rounding a token', String, ([{ rounding }]) => rounding),
        optional: true,
      },
      textColumn('revision', 'Revision', ([{ revision }]) => revision),
      numberColumn('mean_spearman', 'Mean Spearman', FORMATS.twoDecimals, meanOf),
    ],
  );
}
