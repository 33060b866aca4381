import type { Summary } from '../analysis/summary.js';
import type { ReportTable } from './table-model.js';
import { baselinesTable, spreadTable } from './tables/accuracy.js';
import { correlationsTable, paperCorrelationsTable, translationTable } from './tables/correlations.js';
import { differencesTable } from './tables/differences.js';
import { languageOverlapTable, modelOverlapTable } from './tables/overlap.js';
import { paperPromptsTable, rankingTables } from './tables/prompts.js';
import { lengthTable, noisyTable, quotationTable, significanceTable } from './tables/robustness.js';
import { selectionTable, selectorsTable } from './tables/selection.js';
import {
  dataTable,
  metaPromptsTable,
  modelsTable,
  poolsTable,
  seedsTable,
  textsTable,
} from './tables/setup.js';
import { spellAverageTable, spellPoolTables, spellTable } from './tables/spell.js';

export type { ReportTable };

const BUILDERS = [
  selectionTable,
  correlationsTable,
  translationTable,
  paperCorrelationsTable,
  significanceTable,
  lengthTable,
  quotationTable,
  noisyTable,
  spreadTable,
  baselinesTable,
  spellTable,
  spellAverageTable,
  spellPoolTables,
  selectorsTable,
  rankingTables,
  paperPromptsTable,
  languageOverlapTable,
  modelOverlapTable,
  differencesTable,
  poolsTable,
  seedsTable,
  metaPromptsTable,
  modelsTable,
  textsTable,
  dataTable,
];

/** Every table that has a row for this run. */
export function summaryTables(summary: Summary): ReportTable[] {
  return BUILDERS.flatMap((build) => build(summary)).filter((table) => table.rows.length > 0);
}
