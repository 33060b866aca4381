import { cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import path from 'node:path';
import { historyToJSON } from '@temporalio/common/lib/proto-utils';
import { expect, onTestFinished, test } from 'vitest';
import { localTemporal, withClient } from '../../client/temporal/connection.js';
import { startDevServer } from '../../infra/dev-server.js';
import { cli, cliJson, until } from '../support/cli.js';
import { allHistories, replay, SAVED_HISTORIES } from '../support/histories.js';
import { standing } from '../support/standing.js';
import { PROMPTS, tickets, ticketSweep, toCsv } from '../support/tickets.js';
import { log, testModel } from '../support/tools.js';
import { workspace } from '../support/workspace.js';

/** Host names and stack traces play no part in a replay. */
function withoutMachine(key, value) {
  if (['identity', 'stackTrace'].includes(key)) return undefined;
  return typeof value === 'string' ? value.replaceAll(`@${hostname()}`, '@host') : value;
}

// With RECORD_HISTORIES set, this also saves what replay.test.ts replays.
test('every kind of workflow replays its own history', async () => {
  const temporal = await startDevServer(log);
  onTestFinished(temporal.stop);
  const cwd = workspace({
    ...ticketSweep(['./tiny', './nan'], { shard: { examples: 1 }, task: { prompts: PROMPTS } }),
    'tickets.csv': toCsv([...tickets(2), { text: 'A volcano.', label: 'bug' }]),
    'race.csv': toCsv(tickets(12)),
    'prompts.txt': PROMPTS.join('\n'),
    'idle.yaml': ticketSweep([{ id: './tiny', pool: 'idle' }], { name: 'idle' })['sweep.yaml'],
  });
  for (const name of ['tiny', 'nan'])
    cpSync(await testModel(name), path.join(cwd, name), { recursive: true });
  const options = { cwd, env: { TEMPORAL_ADDRESS: temporal.address } };
  await standing(['worker'], options.env);

  // The two contend for the pool, and one model of the sweep fails.
  const [failed] = await Promise.all([
    cli(['run', 'sweep.yaml'], options),
    cliJson(['select', 'race.csv', '--model', './tiny', '--prompts', 'prompts.txt'], options),
  ]);
  expect(failed.code).toBe(1);
  await cliJson(['predict', 'race.csv', '--model', './tiny'], options);
  expect((await cli(['resume', 'tickets'], options)).code).toBe(1);
  expect((await cli(['run', 'sweep.yaml', '--models', './absent-*'], options)).code).toBe(2);
  await cliJson(['run', 'idle.yaml', '--detach'], options);
  expect((await cliJson(['cancel', 'idle'], options)).state).toBe('cancelled');
  const generators = ['--no-paraphraser', '--translator', 'google/flan-t5-small', '--pivots', 'deu'];
  await cliJson(['expand', 'prompts.txt', ...generators], options);
  // The worker has no address for alerts, so the night sends a courier.
  const times = ['--name', 'night', '--cron', '0 0 1 1 *'];
  await cliJson(['schedule', 'create', 'sweep.yaml', ...times, '--models', './tiny'], options);
  await cliJson(['schedule', 'trigger', 'night'], options);

  const histories = await withClient(localTemporal(temporal.address), async (client) => {
    await until('the courier is done', async () => {
      for await (const courier of client.workflow.list({ query: 'WorkflowType="courier"' }))
        return courier.closeTime;
    });
    return allHistories(client);
  });
  expect(await replay(histories)).toEqual([]);
  if (!process.env.RECORD_HISTORIES) return;
  rmSync(SAVED_HISTORIES, { recursive: true, force: true });
  mkdirSync(SAVED_HISTORIES);
  histories.reverse().forEach(({ workflowId, type, history }, at) => {
    const saved = { workflowId, type, history: JSON.parse(historyToJSON(history), withoutMachine) };
    writeFileSync(path.join(SAVED_HISTORIES, `${at}-${type}.json`), `${JSON.stringify(saved)}\n`);
  });
});
