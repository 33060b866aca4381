import { hasPerplexity, type PromptResult } from '../../analysis/results.js';
import { isPresent, lowest } from '../../lists.js';
import type { Summary, TaskResult } from '../../summary/summary.js';
import { fixed } from '../../wording.js';
import { EXAMPLE_PROMPTS, HIGHEST_PERPLEXITY, LOWEST_PERPLEXITY } from '../paper/prompts.js';
import {
  answersColumn,
  FORMATS,
  grouped,
  linked,
  MODEL,
  numberColumn,
  printedColumn,
  RESULT,
  SEED,
  TASK,
  textColumn,
  type ResultRow,
} from './columns.js';
import { noPerplexityNote } from './correlations.js';
import { buildTable, type ColumnOf, type ReportTable } from './table.js';

interface PromptRow extends ResultRow {
  /** Absent where the pool lacks a prompt that the paper prints. */
  prompt?: PromptResult;
  rank?: number;
}

const RANK = numberColumn<PromptRow>('rank', 'Rank', FORMATS.count, ({ rank }) => rank);
const PROMPT = textColumn<PromptRow>('prompt', 'Prompt', ({ prompt }) => prompt?.prompt);
const PERPLEXITY = numberColumn<PromptRow>(
  'perplexity',
  'Perplexity',
  FORMATS.twoDecimals,
  ({ prompt }) => prompt?.perplexity,
);
const SCORE = numberColumn<PromptRow>('score', 'Score', FORMATS.twoDecimals, ({ prompt }) => prompt?.score);
const ACCURACY = numberColumn<PromptRow>(
  'accuracy',
  'Accuracy',
  FORMATS.percent,
  ({ prompt }) => prompt?.accuracy,
);
const ANSWERS = answersColumn<PromptRow>(({ prompt }) => prompt);
const MEASURED: ColumnOf<PromptRow>[] = [RANK, PROMPT, ANSWERS, PERPLEXITY, SCORE, ACCURACY];

const RANKINGS = [
  ['lowest', 'Prompts of lowest perplexity', 'lowestPerplexity'],
  ['highest', 'Prompts of highest perplexity', 'highestPerplexity'],
  ['highest-tenth', 'The tenth of the prompts with the highest perplexity', 'highestPerplexityTenth'],
] as const;

/** The paper's Tables 9 and 12, its Table 7, and the prompts that its section 6.2 inspects. */
export function rankingTables({ results }: Summary): ReportTable[] {
  return RANKINGS.map(([id, title, ranking]) =>
    buildTable<PromptRow>(
      {
        id,
        title,
        note: [
          'Values are means over the examples. Perplexities do not compare across tokenizers.',
          ...noPerplexityNote(results),
        ].join(' '),
      },
      results.flatMap((result) => rankedRows(result, result.rankings[ranking])),
      [...RESULT, ...MEASURED],
    ),
  );
}

/** A result's whole pool, by rising perplexity. `linkTo` gives the address of a prompt, by its index. */
export function promptsTable(result: TaskResult, linkTo?: (prompt: number) => string): ReportTable {
  const hrefOf = ({ prompt }: PromptRow) => prompt && linkTo?.(result.prompts.indexOf(prompt));
  return buildTable<PromptRow>({ id: 'pool', title: 'Prompts', note: '' }, byPerplexity(result), [
    ...MEASURED.map((column) => (linkTo && column === PROMPT ? linked(column, hrefOf) : column)),
    numberColumn('accuracy_norm', 'Norm.', FORMATS.percent, ({ prompt }) => prompt?.accuracyNorm),
    numberColumn('macro_f1', 'Macro-F1', FORMATS.percent, ({ prompt }) => prompt?.macroF1),
    numberColumn(
      'bits_per_byte',
      'Bits/byte',
      (value) => fixed(value, 3),
      ({ prompt }) => prompt?.bitsPerByte,
    ),
    numberColumn('tokens', 'Tokens', FORMATS.oneDecimal, ({ prompt }) => prompt?.tokens),
    numberColumn('step', 'Step', FORMATS.count, ({ prompt }) => prompt?.step),
  ]);
}

const PRINTED = [
  { list: 'example', prompts: EXAMPLE_PROMPTS },
  { list: 'lowest', prompts: LOWEST_PERPLEXITY },
  { list: 'highest', prompts: HIGHEST_PERPLEXITY },
];

export function paperPromptsTable({ results }: Summary): ReportTable {
  const rows = results
    .filter((result) => (result.language ?? 'fra') === 'fra')
    .flatMap((result) => {
      const ranked = byPerplexity(result);
      return PRINTED.flatMap(({ list, prompts }) =>
        (prompts[result.builtIn ?? ''] ?? []).map(([text, printed]) => ({
          result,
          ...ranked.find(({ prompt }) => prompt?.prompt === text),
          list,
          text,
          printed,
        })),
      );
    });
  type Row = (typeof rows)[number];
  return buildTable<Row>(
    {
      id: 'paper-prompts',
      title: 'The paper’s printed prompts in this run',
      note:
        'Its examples (Table 1) and its prompts of lowest (Table 12) and highest (Table 7) perplexity, on OPT 175B. ' +
        'Rank 1 has this run’s lowest perplexity. Translation is into French.',
    },
    rows,
    [
      MODEL,
      TASK,
      SEED,
      textColumn('prompt', 'Prompt', ({ text }) => text),
      ...grouped('run', 'This run', [RANK, PERPLEXITY, ACCURACY]),
      ...grouped<Row>('paper', 'Paper', [
        textColumn('list', 'Listed as', ({ list }) => list),
        printedColumn('perplexity', 'Perplexity', 'plain', ({ list, printed }) =>
          list === 'example' ? null : printed,
        ),
        printedColumn('accuracy', 'Accuracy', 'percent', ({ list, printed }) =>
          list === 'example' ? printed : null,
        ),
      ]),
    ],
  );
}

/** Without perplexities, the prompts keep their order and have no rank. */
function byPerplexity(result: TaskResult): PromptRow[] {
  if (!hasPerplexity(result)) return result.prompts.map((prompt) => ({ result, prompt }));
  return rankedRows(
    result,
    lowest(result.prompts.map((prompt) => prompt.perplexity).filter(isPresent), result.prompts.length),
  );
}

function rankedRows(result: TaskResult, indexes: number[]): PromptRow[] {
  return indexes.map((index, rank) => ({ result, prompt: result.prompts[index], rank: rank + 1 }));
}
