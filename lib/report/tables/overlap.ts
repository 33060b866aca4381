import type { LanguageOverlap, ModelOverlap } from '../../analysis/results.js';
import type { Summary } from '../../summary/summary.js';
import { printedFor } from '../paper/models.js';
import { areAllClassifications, arePapersTasks, LANGUAGE_OVERLAP, MODEL_OVERLAP } from '../paper/numbers.js';
import { FORMATS, grouped, numberColumn, paperModelColumn, printedColumn, textColumn } from './columns.js';
import { noPerplexityNote } from './correlations.js';
import { buildTable, type ReportTable } from './table.js';

type Overlap = LanguageOverlap | ModelOverlap;

const BY_PERPLEXITY = numberColumn<Overlap>(
  'by_perplexity',
  'By perplexity',
  FORMATS.oneDecimal,
  (row) => row.byPerplexity,
);
const BY_CHANCE = numberColumn<Overlap>('by_chance', 'By chance', FORMATS.oneDecimal, (row) => row.byChance);

/** Section 6.1. */
export function languageOverlapTable({ results, languageOverlaps }: Summary): ReportTable {
  const paper = ({ model, task }: LanguageOverlap) =>
    arePapersTasks(results, [task])
      ? printedFor(
          results.find((result) => result.model === model) ?? { model },
          LANGUAGE_OVERLAP,
          (row) => row,
        )
      : undefined;
  return buildTable<LanguageOverlap>(
    {
      id: 'language-overlap',
      title: 'Best prompts shared between languages',
      note: [
        'How many of the ten best prompts two languages share, averaged over all pairs.',
        ...noPerplexityNote(results),
      ].join(' '),
    },
    languageOverlaps,
    [
      textColumn('model', 'Model', ({ model }) => model),
      textColumn('task', 'Task', ({ task }) => task),
      numberColumn('languages', 'Languages', FORMATS.count, ({ languages }) => languages.length),
      BY_PERPLEXITY,
      numberColumn('by_score', 'By score', FORMATS.oneDecimal, ({ byScore }) => byScore),
      BY_CHANCE,
      ...grouped<LanguageOverlap>('paper', 'Paper', [
        paperModelColumn(paper),
        printedColumn('by_perplexity', 'By perplexity', 'plain', (row) => paper(row)?.row[0]),
        printedColumn('by_score', 'By score', 'plain', (row) => paper(row)?.row[1]),
      ]),
    ],
  );
}

/** Section 6.3. */
export function modelOverlapTable({ results, modelOverlaps }: Summary): ReportTable {
  const paper = ({ tasks }: ModelOverlap) => (areAllClassifications(results, tasks) ? MODEL_OVERLAP : []);
  return buildTable<ModelOverlap>(
    {
      id: 'model-overlap',
      title: 'Best prompts shared between models',
      note:
        [
          'How many of the ten best prompts two models share, averaged over the tasks that have an accuracy.',
          ...noPerplexityNote(results),
        ].join(' ') +
        (modelOverlaps.some((row) => paper(row).length > 0)
          ? ' The paper compares OPT 175B with BLOOM 176B.'
          : ''),
    },
    modelOverlaps,
    [
      textColumn('model', 'Model', ({ models }) => models[0]),
      textColumn('other_model', 'Other model', ({ models }) => models[1]),
      numberColumn('tasks', 'Tasks', FORMATS.count, ({ tasks }) => tasks.length),
      BY_PERPLEXITY,
      numberColumn('by_accuracy', 'By accuracy', FORMATS.oneDecimal, ({ byAccuracy }) => byAccuracy),
      BY_CHANCE,
      ...grouped<ModelOverlap>('paper', 'Paper', [
        printedColumn('by_perplexity', 'By perplexity', 'plain', (row) => paper(row)[0]),
        printedColumn('by_accuracy', 'By accuracy', 'plain', (row) => paper(row)[1]),
      ]),
    ],
  );
}
