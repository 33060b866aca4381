import type { Summary } from '../../summary/summary.js';
import { baselinesTable, benchmarkTable, seedSpreadTable, spreadTable, winsTable } from './accuracy.js';
import { correlationsTable, paperCorrelationsTable, translationTable } from './correlations.js';
import { differencesTable } from './differences.js';
import { languageOverlapTable, modelOverlapTable } from './overlap.js';
import { paperPromptsTable, rankingTables } from './prompts.js';
import { lengthTable, noisyTable, quotationTable, significanceTable } from './robustness.js';
import { selectorsTable } from './selectors.js';
import { dataTable, metaPromptsTable, modelsTable, poolsTable, seedsTable, textsTable } from './setup.js';
import { spellAverageTable, spellPoolTables, spellTable } from './spell.js';
import type { ReportTable } from './table.js';
import { trainingTable } from './training.js';

const BUILDERS = [
  benchmarkTable,
  seedSpreadTable,
  winsTable,
  trainingTable,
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
  ({ results }: Summary) => selectorsTable(results),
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
