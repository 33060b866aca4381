import { createHash } from 'node:crypto';
import { h } from 'preact';
import { renderToString } from 'preact-render-to-string';
import type { Summary } from '../../analysis/summary.js';
import type { PastNight } from '../../nightly/history.js';
import { PAPER_CITATION } from '../paper/models.js';
import { correlationsSection } from '../sections/correlations.js';
import { historySection } from '../sections/history.js';
import { opening } from '../sections/opening.js';
import { paperSection } from '../sections/paper.js';
import { plotsSection } from '../sections/plots.js';
import { promptsSection } from '../sections/prompts.js';
import type { Report, Section } from '../sections/section.js';
import { selectionSection, selectorsSection } from '../sections/selection.js';
import { setupSection } from '../sections/setup.js';
import { spellSection } from '../sections/spell.js';
import { warningsSection } from '../sections/warnings.js';
import { summaryTables } from '../tables.js';
import { SCRIPT } from './script.js';
import { STYLE } from './style.js';

const SECTIONS: ((report: Report) => Section)[] = [
  selectionSection,
  correlationsSection,
  plotsSection,
  spellSection,
  selectorsSection,
  promptsSection,
  warningsSection,
  paperSection,
  setupSection,
];

// The page may fetch nothing, and run only its own script.
const POLICY = `default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-${createHash('sha256').update(SCRIPT).digest('base64')}'`;

export function renderPage(summary: Summary, history: PastNight[]): string {
  const report = { summary, tables: summaryTables(summary) };
  const sections = [historySection(history), ...SECTIONS.map((section) => section(report))].filter(
    ({ body }) => body.length > 0,
  );
  const head = [
    h('meta', { charset: 'utf-8' }),
    h('meta', { name: 'viewport', content: 'width=device-width, initial-scale=1' }),
    h('meta', { 'http-equiv': 'Content-Security-Policy', content: POLICY }),
    h('link', { rel: 'icon', href: 'data:,' }),
    h('title', null, `${summary.name}: spellsweep report`),
    h('style', { dangerouslySetInnerHTML: { __html: STYLE } }),
  ];
  const body = [
    opening(summary),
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
    h('div', { id: 'tip', role: 'tooltip', hidden: true }),
    h('script', { dangerouslySetInnerHTML: { __html: SCRIPT } }),
  ];
  return `<!doctype html>\n${renderToString(h('html', { lang: 'en' }, h('head', null, head), h('body', null, body)))}\n`;
}
