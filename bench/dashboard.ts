import { runs, status } from '../client/index.js';
import { range } from '../lib/lists.js';
import { catalogOf } from '../runs/kinds.js';
import { prepareSweep } from '../runs/start/snapshot.js';
import { resultAddress, rowsAddress, runAddress } from '../ui/addresses.js';
import { startDashboard } from '../ui/server.js';
import { show, timed } from './setup.js';

const RUNS = 1000;

/** Times the first view of each page of a config's finished run, once its store has 1,000 runs. */
export async function timeDashboard(config: string): Promise<void> {
  const { store, spec } = await prepareSweep(config, {});
  const options = { store: store.location };
  const { run, progress } = await status(undefined, options);
  for (const at of range(RUNS - (await runs(options)).length)) {
    const copy = await catalogOf(store).runFor({ ...spec, name: `copy-${at}` });
    await copy.setStatus({ state: 'cancelled' });
  }
  const dashboard = await startDashboard(0, '--port', store.location);
  const headers = { authorization: `token ${new URL(dashboard.link).searchParams.get('token')}` };
  const pages = {
    [`the list of ${RUNS} runs`]: '/',
    'the run': runAddress(run),
    'a result': resultAddress(run, progress[0]),
    'its wrong rows': rowsAddress(run, progress[0], { prompt: 0, show: 'wrong' }),
  };
  for (const [name, path] of Object.entries(pages)) {
    const { seconds, value } = await timed(() => fetch(dashboard.address + path, { headers }));
    if (!value.ok) throw new Error(`The dashboard answered ${value.status} for ${path}.`);
    show(`dashboard, ${name}`, `${seconds.toFixed(2)} s`);
  }
  await dashboard.stop();
}
