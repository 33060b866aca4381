import { expect, onTestFinished, test } from 'vitest';
import { startDevServer } from '../../infra/dev-server.js';
import { cliJson } from '../support/cli.js';
import { standing } from '../support/standing.js';
import { ticketSweep } from '../support/tickets.js';
import { log, testModel } from '../support/tools.js';
import { workspace } from '../support/workspace.js';

test('two sweeps of different models take turns on a pool, and each model loads once', async () => {
  const temporal = await startDevServer(log);
  onTestFinished(temporal.stop);
  const env = { TEMPORAL_ADDRESS: temporal.address };
  const worker = await standing(['worker', '--control', '--pool', 'default'], env);
  const models = await Promise.all([testModel(), testModel('other')]);
  const sweep = (model) =>
    cliJson(['run', 'sweep.yaml'], {
      cwd: workspace(ticketSweep([model], { rows: 30, shard: { examples: 1 } })),
      env,
    });
  const runs = await Promise.all(models.map(sweep));
  expect(runs.map(({ cells }) => cells.computed)).toEqual([120, 120]);
  expect(worker.lines('shard')).toHaveLength(60);
  expect(worker.lines().filter(({ msg }) => msg.startsWith('Loading'))).toHaveLength(2);
});
