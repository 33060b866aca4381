import { h } from 'preact';
import { bySizeFigure } from '../figures/by-size.js';
import { byTaskFigure } from '../figures/by-task.js';
import { figureGrid, figureView, foldedTables, type Report, type Section, shownTables } from './section.js';

export function paperSection(report: Report): Section {
  const figures = [byTaskFigure(report.summary), bySizeFigure(report.summary)]
    .filter((figure) => figure !== null)
    .map((figure) => h('figure', null, figureView(figure)));
  const shared = report.tables.some((table) => table.id === 'paper-correlations');
  return {
    id: 'comparison',
    title: shared ? 'Beside the paper' : 'Across tasks and models',
    lead: shared
      ? 'The paper’s models have 1.3 to 176 billion parameters, and its prompt pools are not these. Compare directions and sizes, not digits.'
      : 'Negative correlations agree with the hypothesis.',
    body: [
      ...(figures.length > 0 ? [figureGrid(figures)] : []),
      ...shownTables(report, 'paper-correlations'),
      ...foldedTables(report, 'paper-prompts'),
    ],
  };
}
