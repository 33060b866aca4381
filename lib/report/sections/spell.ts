import { foldedTables, type Report, type Section, shownTables } from './section.js';

const TABLES = ['spell', 'spell-pool', 'spell-score'];

export function spellSection(report: Report): Section {
  // The paper's comparison where the run has seeds and accuracies, else the nearest to it.
  const [first, ...rest] = TABLES.filter((id) => report.tables.some((table) => table.id === id));
  return {
    id: 'spell',
    title: 'SPELL',
    lead: 'SPELL chooses the three prompts of lowest perplexity, and needs no label to do so. Here the labels show what that choice is worth.',
    body: [...shownTables(report, first, 'spell-average'), ...foldedTables(report, ...rest)],
  };
}
