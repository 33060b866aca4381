import { h, type ComponentChild } from 'preact';
import { hasPerplexity, taskName } from '../../analysis/results.js';
import { groupBy, sumOf } from '../../lists.js';
import type { Summary } from '../../summary/summary.js';
import { count, counted, listed, withMinusSigns } from '../../wording.js';
import { PAPER_CITATION } from '../paper/models.js';
import { isPapersTask } from '../paper/numbers.js';
import { describeProvenance } from '../tables/provenance.js';
import { htmlDocument } from './document.js';
import { isBenchmark } from './finding.js';
import { plotsSection } from './plots.js';
import { resultsSection, spreadSection, trainingSection } from './result-sections.js';
import {
  correlationsSection,
  findingSection,
  paperSection,
  promptsSection,
  selectorsSection,
  setupSection,
  spellSection,
  warningsSection,
} from './sections.js';
import { sentenceView } from './user-text.js';
import type { Report, Section } from './views.js';

type Sections = ((report: Report) => Section)[];

const OF_MODELS: Sections = [resultsSection, trainingSection, spreadSection];
const OF_PERPLEXITY: Sections = [findingSection, correlationsSection, plotsSection, spellSection];
const LAST: Sections = [selectorsSection, promptsSection, warningsSection, paperSection, setupSection];

/** One self-contained HTML file. */
export function renderPage(report: Report): string {
  const { summary } = report;
  const order = isBenchmark(summary) ? [OF_MODELS, OF_PERPLEXITY, LAST] : [OF_PERPLEXITY, OF_MODELS, LAST];
  const sections = [...report.sections, ...order.flat().map((section) => section(report))].filter(
    ({ body }) => body.length > 0,
  );
  const ranks =
    summary.selection ?? summary.results.some((own) => own.prompts.length > 1 && hasPerplexity(own));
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
        h(
          'section',
          { id },
          h('h2', null, title),
          lead && h('p', { class: 'lead' }, sentenceView(withMinusSigns(lead))),
          body,
        ),
      ),
    ),
    h('footer', null, [describeProvenance(summary), ranks && citation(summary)].filter(Boolean).join(' ')),
  ];
  return htmlDocument(`${summary.name}: spellsweep report`, body);
}

function citation({ results }: Summary): string {
  const numbers = results.some(isPapersTask) ? ', and the numbers marked as the paper’s, are' : ' is';
  return `The method${numbers} from ${PAPER_CITATION}.`;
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
    h('h1', null, sentenceView(withMinusSigns(headline).replace('p = ', 'p\u00a0=\u00a0'))),
    summary.missing.length > 0 && missingResults(summary),
    alerts.length > 0 &&
      h(
        'div',
        { class: 'alert' },
        alerts.map((alert) => h('p', null, sentenceView(alert))),
      ),
    h(
      'ul',
      null,
      details.map((detail) => h('li', null, sentenceView(withMinusSigns(detail)))),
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
  const lines = groupBy(missing, ({ model, reason }) => [model, reason]).map((own) => {
    const cells = counted(
      sumOf(own, (result) => result.cells),
      'cell',
    );
    return `${own[0].model} on ${listed(own.map(taskName))}, ${cells}: ${own[0].reason}`;
  });
  return h(
    'div',
    { class: 'alert' },
    h('p', null, 'These results have cells missing, and are in no table or figure:'),
    h(
      'ul',
      null,
      lines.map((line) => h('li', null, sentenceView(line))),
    ),
  );
}
