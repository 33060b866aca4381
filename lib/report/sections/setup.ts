import { foldedTables, type Report, type Section, shownTables } from './section.js';

export function setupSection(report: Report): Section {
  return {
    id: 'setup',
    title: 'Set-up',
    lead: 'What was run, and how it differs from the paper.',
    body: [
      ...shownTables(report, 'differences'),
      ...foldedTables(report, 'models', 'pools', 'meta-prompts', 'labels', 'data'),
    ],
  };
}
