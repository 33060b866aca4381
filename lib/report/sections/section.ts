import { type ComponentChild, h } from 'preact';
import type { Summary } from '../../analysis/summary.js';
import type { Figure } from '../figures/draw.js';
import { foldedTableView, tableView } from '../page/table-view.js';
import type { ReportTable } from '../table-model.js';

/** What every section is drawn from. */
export interface Report {
  summary: Summary;
  tables: ReportTable[];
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
export function foldedTables(report: Report, ...ids: string[]): ComponentChild[] {
  return named(report, ids).map(foldedTableView);
}

/** The SVG comes from a DOM's serializer, which has escaped its text. */
export function figureView({ title, svg }: Figure): ComponentChild {
  return h('div', { role: 'img', 'aria-label': title, dangerouslySetInnerHTML: { __html: svg } });
}

export function figureGrid(figures: ComponentChild[]): ComponentChild {
  return h('div', { class: figures.length > 2 ? 'figures' : 'figures few' }, figures);
}

function named({ tables }: Report, ids: string[]): ReportTable[] {
  return ids.flatMap((id) => tables.filter((table) => table.id === id));
}
