import { h } from 'preact';
import { standingOf } from '../selection-finding.js';
import { foldedTables, type Report, type Section, shownTables } from './section.js';

export function selectionSection(report: Report): Section {
  const { selection } = report.summary;
  const prompts = selection?.selected.map((prompt) =>
    h(
      'li',
      null,
      h('p', null, standingOf(selection, prompt)),
      h('pre', { style: 'white-space: pre-wrap; overflow-wrap: anywhere' }, prompt.context),
    ),
  );
  return {
    id: 'selected',
    title: 'Selected prompts',
    lead: 'Each is the whole text that the model reads, with a placeholder for the input.',
    body: prompts ? [h('ol', null, prompts), ...foldedTables(report, 'selection')] : [],
  };
}

export function selectorsSection(report: Report): Section {
  const compared = report.summary.results.filter((result) => result.selectors).length;
  return {
    id: 'other-selectors',
    title: 'Selectors',
    lead: 'Perplexity is one way to choose a prompt without labels. The others, and the calibrations, are those that Yang et al. compare (arXiv 2305.14877).',
    body: (compared > 1 ? foldedTables : shownTables)(report, 'selectors'),
  };
}
