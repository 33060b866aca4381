import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { poolQueue } from '../../activities/queues.js';
import { follow } from '../../client/temporal/cluster.js';
import { localTemporal, withClient } from '../../client/temporal/connection.js';
import { findWorkers } from '../../client/temporal/pools.js';
import { startDevServer } from '../../infra/dev-server.js';
import { log } from '../support/tools.js';

let server;
beforeAll(async () => void (server = await startDevServer(log)));
afterAll(() => server?.stop());

test.each(['workersInfo', 'workers'])('workers are found on a server that leaves %s empty', (field) =>
  withClient(localTemporal(server.address), async ({ workflowService: real, options }) => {
    const beat = (name, secondsAgo): any => ({
      workerInstanceKey: name,
      workerIdentity: name,
      taskQueue: poolQueue('gpu'),
      status: 1,
      heartbeatTime: { seconds: Math.floor(Date.now() / 1000) - secondsAgo },
    });
    await real.recordWorkerHeartbeat({
      namespace: 'default',
      workerHeartbeat: [beat('busy', 0), beat('killed', 100)],
    });
    const listWorkers = async (request) => ({ ...(await real.listWorkers(request)), [field]: [] });
    const client: any = { options, workflowService: { ...real, listWorkers } };
    expect(await findWorkers(client, ['gpu'])).toMatchObject([{ workers: [] }, { workers: ['busy'] }]);
  }),
);

test('following a run that takes many calls to look at prints no warning of Node', async () => {
  const warnings: Error[] = [];
  const hear = (warning) => warnings.push(warning);
  process.on('warning', hear);
  await withClient(localTemporal(server.address), async (client) => {
    const handle = await client.workflow.start('sweep', { workflowId: 'followed', taskQueue: 'unserved' });
    const stop = new AbortController();
    const poll = async () => {
      for (let call = 0; call < 12; call++) await handle.describe();
      stop.abort();
    };
    const following = follow({ client }, handle, {
      signal: stop.signal,
      poll,
      stopped: '',
      detached: 'Goes on.',
    });
    await expect(following).rejects.toThrow('Goes on.');
  });
  process.off('warning', hear);
  expect(warnings).toEqual([]);
});

test('calls to a killed server end when the connection closes, and do not crash the process', async () => {
  let unanswered;
  await withClient(localTemporal(server.address), async ({ workflowService }) => {
    await server.stop();
    unanswered = workflowService.describeNamespace({ namespace: 'default' }).catch((error) => error);
    // Closes between two of the SDK's attempts.
    await sleep(50);
  });
  expect(await unanswered).toMatchObject({ details: 'The connection is closed.' });
});
