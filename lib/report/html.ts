import type { Summary } from '../analysis/summary.js';
import type { PastNight } from '../nightly/history.js';

/** One self-contained HTML file. The plotting and markup libraries load only when it is asked for. */
export async function renderReport(summary: Summary, history: PastNight[] = []): Promise<string> {
  const { renderPage } = await import('./page/page.js');
  return renderPage(summary, history);
}
