import { h, type ComponentChild } from 'preact';
import { taskName } from '../../analysis/results.js';
import type { Summary } from '../../summary/summary.js';
import { count, counted, withMinusSigns } from '../../wording.js';
import { PAPER_CITATION } from '../paper/models.js';
import { htmlDocument } from './document.js';
import { plotsSection } from './plots.js';
import {
  benchmarkSection,
  correlationsSection,
  paperSection,
  promptsSection,
  selectorsSection,
  setupSection,
  spellSection,
  trainingSection,
  warningsSection,
} from './sections.js';
import type { Report, Section } from './views.js';

const SECTIONS: ((report: Report) => Section)[] = [
  trainingSection,
  benchmarkSection,
  correlationsSection,
  plotsSection,
  spellSection,
  selectorsSection,
  promptsSection,
  warningsSection,
  paperSection,
  setupSection,
];

/** One self-contained HTML file. */
export function renderPage(report: Report): string {
  const { summary } = report;
  const sections = [...report.sections, ...SECTIONS.map((section) => section(report))].filter(
    ({ body }) => body.length > 0,
  );
  const body = [
    opening(report),
    h(
      'nav',
      null,
      sections.map(({ id, title }) => h('a', { href: `#${id}` }, title)),
    ),
    h(
      'main',
      null,
      sections.map(({ id, title, lead, body }) =>
        h('section', { id }, h('h2', null, title), h('p', { class: 'lead' }, lead), body),
      ),
    ),
    h('footer', null, `The method, and the numbers marked as the paper’s, are from ${PAPER_CITATION}.`),
  ];
  return htmlDocument(`${summary.name}: spellsweep report`, body);
}

export function opening({
  summary,
  finding: { headline, details },
  sizes,
  alerts = [],
}: Report): ComponentChild {
  return h(
    'header',
    null,
    h('p', { class: 'eyebrow' }, `spellsweep report · ${summary.run} · ${summary.createdAt.slice(0, 10)}`),
    h('h1', null, withMinusSigns(headline).replace('p = ', 'p\u00a0=\u00a0')),
    summary.missing.length > 0 && missingResults(summary),
    alerts.length > 0 &&
      h(
        'div',
        { class: 'alert' },
        alerts.map((alert) => h('p', null, alert)),
      ),
    h(
      'ul',
      null,
      details.map((detail) => h('li', null, withMinusSigns(detail))),
    ),
    h(
      'dl',
      null,
      Object.entries(sizes).map(([name, size]) =>
        h('div', null, h('dt', null, name), h('dd', null, count(size))),
      ),
    ),
  );
}

function missingResults({ missing }: Summary): ComponentChild {
  return h(
    'div',
    { class: 'alert' },
    h('p', null, 'These results have cells missing, and are in no table or figure:'),
    h(
      'ul',
      null,
      missing.map((result) =>
        h(
          'li',
          null,
          `${result.model} on ${taskName(result)}, ${counted(result.cells, 'cell')}: ${result.reason}`,
        ),
      ),
    ),
  );
}
