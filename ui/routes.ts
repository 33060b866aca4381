import { InputError, readReport } from '../client/index.js';
import { comparePage } from './compare-page.js';
import { fallsPage } from './falls-page.js';
import type { View } from './layout.js';
import { nightPage } from './night-page.js';
import type { Reader } from './reader.js';
import { resultPage } from './result-page.js';
import { rowsPage } from './rows-page.js';
import { runPage } from './run-page.js';
import { runsPage } from './runs-page.js';
import { schedulePage } from './schedule-page.js';

type Page = (reader: Reader, name: string, query: URLSearchParams) => Promise<View | string>;

/** A path's one group is a run's id or a schedule's name. */
const PAGES: [RegExp, Page][] = [
  [/^\/$/, (reader, _, query) => runsPage(reader, query)],
  [/^\/compare$/, (reader, _, query) => comparePage(reader, query)],
  [/^\/runs\/([\w.-]+)$/, runPage],
  [/^\/runs\/([\w.-]+)\/report$/, (reader, run) => readReport(run, reader.options)],
  [/^\/runs\/([\w.-]+)\/result$/, resultPage],
  [/^\/runs\/([\w.-]+)\/rows$/, rowsPage],
  [/^\/runs\/([\w.-]+)\/falls$/, fallsPage],
  [/^\/runs\/([\w.-]+)\/comparison$/, nightPage],
  [/^\/schedules\/([\w.-]+)$/, schedulePage],
];

/** Gives a view, or a page that is whole already. */
export function route({ pathname, searchParams }: URL, reader: Reader): Promise<View | string> {
  for (const [path, page] of PAGES) {
    const match = path.exec(pathname);
    if (match) return page(reader, match[1], searchParams);
  }
  throw new InputError('There is no page at this address.');
}
