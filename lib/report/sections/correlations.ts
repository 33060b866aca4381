import { h } from 'preact';
import type { Shade } from '../table-model.js';
import { foldedTables, type Report, type Section, shownTables } from './section.js';

const SHADES: Record<Shade, string> = {
  'strong-negative': 'below −0.2',
  'weak-negative': '−0.2 to 0',
  'weak-positive': '0 to 0.2',
  'strong-positive': 'above 0.2',
};

export function correlationsSection(report: Report): Section {
  const tables = shownTables(report, 'correlations', 'translation');
  const legend = h(
    'p',
    { class: 'shades' },
    Object.entries(SHADES).map(([shade, range]) => h('span', { class: shade }, range)),
  );
  return {
    id: 'correlations',
    title: 'Correlations',
    lead:
      'The hypothesis: the more familiar a prompt is to a model, that is, the lower its perplexity, the better it works. ' +
      'Blue cells agree with it and orange cells disagree. A prompt’s score is the mean log-probability of the right label.',
    body: report.summary.results.some((result) => result.labelledExamples > 0)
      ? [legend, ...tables, ...foldedTables(report, 'significance', 'length', 'quotation', 'noisy')]
      : [],
  };
}
