import type { Summary } from '../../summary/summary.js';
import { acrossPrompts } from '../content/across-prompts.js';
import { baselinesTable, benchmarkTable, seedSpreadTable, spreadTable, winsTable } from './accuracy.js';
import { correlationsTable, paperCorrelationsTable, translationTable } from './correlations.js';
import { differencesTable } from './differences.js';
import { effectsTable, testsTable } from './effects.js';
import { metricTables, suiteTable } from './metrics.js';
import { languageOverlapTable, modelOverlapTable } from './overlap.js';
import { paperPromptsTable, rankingTables } from './prompts.js';
import { provenanceTable } from './provenance.js';
import { lengthTable, noisyTable, quotationTable, significanceTable } from './robustness.js';
import { selectorsTable } from './selectors.js';
import {
  dataTable,
  metaPromptsTable,
  modelsTable,
  onlyPromptsTable,
  poolsTable,
  seedsTable,
  textsTable,
} from './setup.js';
import { spellAverageTable, spellPoolTables, spellTable } from './spell.js';
import type { ReportTable } from './table.js';
import { trainingTable } from './training.js';

type Builder = (summary: Summary) => ReportTable | ReportTable[];

/** A table that compares prompts. */
const ofPools =
  (build: Builder): Builder =>
  (summary) =>
    build(acrossPrompts(summary));

const BUILDERS: Builder[] = [
  suiteTable,
  metricTables,
  benchmarkTable,
  seedSpreadTable,
  ofPools(winsTable),
  trainingTable,
  ...[
    effectsTable,
    testsTable,
    correlationsTable,
    translationTable,
    paperCorrelationsTable,
    significanceTable,
    lengthTable,
    quotationTable,
    noisyTable,
    spreadTable,
  ].map(ofPools),
  baselinesTable,
  ...[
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
  ].map(ofPools),
  modelsTable,
  onlyPromptsTable,
  textsTable,
  dataTable,
  provenanceTable,
];

/** Every table that has a row for this run. */
export function summaryTables(summary: Summary): ReportTable[] {
  return BUILDERS.flatMap((build) => build(summary)).filter((table) => table.rows.length > 0);
}
