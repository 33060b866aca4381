import { readHistory } from '../client/index.js';
import { Store } from '../lib/store/store.js';
import { waitingAlerts } from '../runs/nightly/alerts.js';
import { comparisonPath } from '../runs/nightly/night.js';
import { historyPage } from '../runs/nightly/report.js';
import { runAddress } from './addresses.js';
import { alerts, type View } from './layout.js';
import type { Reader } from './reader.js';

export async function schedulePage(reader: Reader, name: string): Promise<View> {
  const history = await readHistory(name, reader.options);
  const waiting = (await waitingAlerts(await Store.open(reader.store), name)).map(({ run }) => run);
  const problem = history.findLast(({ outcome }) => outcome !== 'running')?.webhook?.error;
  const undelivered = [
    'Alerts are not being delivered.',
    problem,
    ...waiting.map((run) => `That of ${run} waits in the store.`),
  ];
  return {
    title: `The nights of ${name}`,
    body: [
      alerts(problem || waiting.length > 0 ? [undelivered.filter(Boolean).join(' ')] : []),
      historyPage(history, { run: runAddress, comparison: comparisonPath }),
    ],
  };
}
