import { h, type ComponentChild } from 'preact';
import type { Summary } from '../../summary/summary.js';
import type { Figure } from '../figures/draw.js';
import { saysAnything, type ReportTable } from '../tables/table.js';
import type { Finding } from './finding.js';
import { foldedTableView, tableView } from './table-view.js';
import { sentenceView } from './user-text.js';

/** What a page is drawn from. */
export interface Report {
  summary: Summary;
  tables: ReportTable[];
  finding: Finding;
  /** What a reader must know before any number. */
  alerts?: string[];
  /** The counts under the headline, by their titles. */
  sizes: Record<string, number>;
  /** What only this kind of run shows. It comes before the sections that every report may have. */
  sections: Section[];
}

/** A section with an empty body is left out of the page. */
export interface Section {
  id: string;
  title: string;
  lead: string;
  body: ComponentChild[];
}

/** Those of the named tables that this run has. */
export function shownTables(report: Report, ...ids: string[]): ComponentChild[] {
  return named(report, ids).map(tableView);
}

/** The same, each closed until the reader opens it. */
export function foldedTables(report: Pick<Report, 'tables'>, ...ids: string[]): ComponentChild[] {
  return named(report, ids).map(foldedTableView);
}

/** The SVG comes from a DOM's serializer, which has escaped its text. */
export function figureView({ title, subtitle, svg }: Figure): ComponentChild {
  return [
    h('p', { class: 'caption' }, h('b', null, sentenceView(title)), sentenceView(subtitle)),
    h('div', {
      role: 'img',
      'aria-label': `${title}: ${subtitle}`,
      dangerouslySetInnerHTML: { __html: svg },
    }),
  ];
}

/** Those that there are, as one grid. */
export function shownFigures(figures: (Figure | null)[], inPairs?: boolean): ComponentChild[] {
  const views = figures.flatMap((figure) => (figure ? h('figure', null, figureView(figure)) : []));
  return views.length > 0 ? [figureGrid(views, inPairs)] : [];
}

/** `inPairs` puts two in a row, where three would fit. */
export function figureGrid(figures: ComponentChild[], inPairs = figures.length <= 2): ComponentChild {
  return h('div', { class: inPairs ? 'figures few' : 'figures' }, figures);
}

function named({ tables }: Pick<Report, 'tables'>, ids: string[]): ReportTable[] {
  return ids.flatMap((id) => tables.filter((table) => table.id === id && saysAnything(table)));
}
