import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readdirSync, readFileSync, renameSync, statSync } from 'node:fs';
import { connect } from 'node:net';
import path from 'node:path';
import { pipeline } from 'node:stream';
import { createServer } from 'node:tls';
import { Client, Connection } from '@temporalio/client';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { CONTROL_QUEUE } from '../../activities/queues.js';
import { enginePython } from '../../lib/backends/engine/python.js';
import { Store } from '../../lib/store/store.js';
import { cli, cliJson, until } from '../support/cli.js';
import { allHistories, readableHistory } from '../support/histories.js';
import { descendants, stillAlive } from '../support/processes.js';
import { freePort, standing } from '../support/standing.js';
import { ticketSweep } from '../support/tickets.js';
import { log, testModel } from '../support/tools.js';
import { workspace } from '../support/workspace.js';

let port, uiPort, args, env, served;

beforeAll(async () => {
  [port, uiPort] = [await freePort(), await freePort()];
  args = ['serve', '--port', String(port), '--ui-port', String(uiPort), '--dir', workspace()];
  env = { TEMPORAL_ADDRESS: `127.0.0.1:${port}` };
  served = await standing(args);
});

async function diagnose(flags, options) {
  const { code, stdout } = await cli(['doctor', ...flags, '--json'], options);
  const { checks } = JSON.parse(stdout);
  const failed = Object.fromEntries(checks.filter(({ ok }) => !ok).map(({ name, detail }) => [name, detail]));
  return { code, names: checks.map(({ name }) => name), failed };
}

test('serve says where it is, and refuses a busy port', async () => {
  await until('it prints', () => served.output.stdout);
  const [first, second] = served.output.stdout.split('\n');
  expect(first).toBe(`export TEMPORAL_ADDRESS=127.0.0.1:${port}`);
  const [, token] = /^# The dashboard: http:.*token=(\w+)$/.exec(second)!;
  expect(served.output.stderr).not.toContain(token);
  expect(await (await fetch(`http://127.0.0.1:${uiPort}/api/v1/namespaces`)).text()).toContain('"default"');
  expect(await cli(args)).toMatchObject({ code: 2, stderr: expect.stringMatching(/in use.*--port/) });
});

test('a run and a worker outlive a killed server, whose pools then take turns on one engine', async () => {
  const models = [
    { id: await testModel(), pool: 'a' },
    { id: await testModel('other'), pool: 'b' },
  ];
  const cwd = workspace(ticketSweep(models, { shard: { prompts: 1 } }));
  const survivor = await standing(['worker', '--control'], env);
  const { run } = await cliJson(['run', 'sweep.yaml', '--detach'], { cwd, env });
  const children = descendants(served.child.pid);
  await served.kill();
  await until('its children have ended', () => stillAlive(children).length === 0);

  served = await standing([...args, '--pool', 'a', 'b']);
  await until('the shards are done', () => served.lines('shard').length >= 8);
  const status = await until('the run ends', async () => {
    const found = await cliJson(['status', run], { cwd, env });
    return found.state !== 'running' && found;
  });
  expect(status).toMatchObject({ state: 'completed', cells: { done: 96 } });
  const order = served.lines('shard').map(({ model }) => model);
  expect(order).toHaveLength(8);
  expect(order.filter((model, at) => model !== order[at - 1])).toHaveLength(2);

  await until('the worker is back', async () => {
    const { checks } = await cliJson(['doctor'], { cwd, env });
    return checks.at(-1).detail.includes(`${survivor.child.pid}@`);
  });
  expect((await survivor.kill('SIGTERM')).code).toBe(0);
});

test('whoever lacks the key can neither read the work nor add any', async () => {
  const cwd = workspace(ticketSweep([{ id: './misspelt', pool: 'a' }]));
  const { run } = JSON.parse((await cli(['run', 'sweep.yaml', '--json'], { cwd, env })).stdout);
  const store = path.join(cwd, '.spellsweep');
  const [statusFile, keyFile] = [
    path.join(store, 'v1/runs', run, 'status.json'),
    path.join(args.at(-1), 'temporal.key'),
  ];
  const before = readFileSync(statusFile, 'utf8');
  expect(statSync(keyFile).mode & 0o777).toBe(0o600);

  const connection = await Connection.connect({ address: env.TEMPORAL_ADDRESS });
  onTestFinished(() => connection.close());
  const stranger = new Client({ connection });
  const seen = readableHistory((await allHistories(stranger)).map(({ history }) => history));
  expect(seen).toContain('pinModel');
  for (const text of [cwd, 'misspelt', 'config.json']) expect(seen).not.toContain(text);
  const input = { ref: { store: (await Store.open(store)).ref, run } };
  const handle = await stranger.workflow.start('sweep', {
    workflowId: 'foreign',
    taskQueue: CONTROL_QUEUE,
    args: [input],
  });
  const events = async () => (await handle.fetchHistory()).events!;
  await until('it is refused', async () =>
    (await events()).some((event) => event.workflowTaskFailedEventAttributes),
  );
  expect((await events()).filter((event) => event.activityTaskScheduledEventAttributes)).toEqual([]);
  expect(readFileSync(statusFile, 'utf8')).toBe(before);
  await handle.terminate();

  const key = readFileSync(keyFile, 'utf8');
  renameSync(keyFile, `${keyFile}.hidden`);
  onTestFinished(() => renameSync(`${keyFile}.hidden`, keyFile));
  const elsewhere = { ...env, SPELLSWEEP_CACHE: workspace() };
  expect(await cli(['schedule', 'list'], { env: elsewhere })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('is private'),
  });
  expect(
    await cliJson(['schedule', 'list'], { env: { ...elsewhere, SPELLSWEEP_TEMPORAL_KEY: key } }),
  ).toEqual([]);
});

test.each([{ SPELLSWEEP_DEVICE: 'cuda' }, { NVIDIA_VISIBLE_DEVICES: 'GPU-1' }])(
  'a worker that was given a GPU by %j, and sees none, fails',
  async (given) => {
    const hidden = { ...env, ...given, CUDA_VISIBLE_DEVICES: '99' };
    const { code, stderr } = await cli(['worker', '--pool', 'gpu', '--exit-when-idle', '0.5'], {
      env: hidden,
    });
    expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringMatching(/can't use (the )?GPU/) });
  },
);

test('one command starts a worker on each group of GPUs, and they end with it or when idle', async () => {
  const flags = ['worker', '--pool', 'gpu', '--gpus-per-worker', '2'];
  const parent = await standing(flags, { ...env, CUDA_VISIBLE_DEVICES: '4,5,6,7' }, 2);
  const groups = parent.lines('ready').map(({ gpus }) => gpus.join());
  expect(groups.sort()).toEqual(['4,5', '6,7']);
  const children = descendants(parent.child.pid);
  expect(children).toHaveLength(4);
  await parent.kill();
  await until('the workers and engines have ended', () => stillAlive(children).length === 0);

  // This "Python" notes which GPUs it was given.
  const folder = workspace({
    python: `#!/bin/sh\necho "$CUDA_VISIBLE_DEVICES" > "$0.gpus"\nexec '${await enginePython(log)}' "$@"\n`,
  });
  const python = path.join(folder, 'python');
  chmodSync(python, 0o755);
  const idle = await standing([...flags, '--gpus', '2,3', '--exit-when-idle', '0.5'], {
    ...env,
    SPELLSWEEP_PYTHON: python,
  });
  expect((await idle.ended).code).toBe(0);
  expect(idle.lines('stopping')).toMatchObject([{ reason: 'idle for 0.5 s' }]);
  expect(readFileSync(`${python}.gpus`, 'utf8')).toBe('2,3\n');
});

test('a worker and a client connect over mutual TLS, and log no key', async () => {
  const folder = workspace();
  const request = 'req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=temporal.test';
  const extensions = ['subjectAltName=DNS:temporal.test', 'basicConstraints=critical,CA:FALSE'];
  execFileSync('openssl', [...request.split(' '), ...extensions.flatMap((it) => ['-addext', it])], {
    cwd: folder,
    stdio: 'ignore',
  });
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => readFileSync(path.join(folder, name), 'utf8'));
  const proxy = createServer({ key, cert, ca: cert, requestCert: true, ALPNProtocols: ['h2'] }, (socket) =>
    pipeline(socket, connect(port, '127.0.0.1'), socket, () => undefined),
  );
  const tlsPort = await freePort();
  await once(proxy.listen(tlsPort, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  const secure = {
    TEMPORAL_ADDRESS: `127.0.0.1:${tlsPort}`,
    TEMPORAL_API_KEY: 'test-api-key-4711',
    TEMPORAL_TLS_SERVER_NAME: 'temporal.test',
    TEMPORAL_TLS_SERVER_CA_CERT_PATH: path.join(folder, 'cert.pem'),
    TEMPORAL_TLS_CLIENT_CERT_DATA: cert,
    TEMPORAL_TLS_CLIENT_KEY_DATA: key,
  };
  const worker = await standing(['worker', '--pool', 'secure'], secure);
  expect(await diagnose(['--pool', 'secure'], { cwd: folder, env: secure })).toMatchObject({ code: 0 });
  const { code, stderr } = await worker.kill('SIGTERM');
  expect(code).toBe(0);
  for (const secret of [secure.TEMPORAL_API_KEY, key.split('\n')[1]]) expect(stderr).not.toContain(secret);
});

test('doctor gives each fault its fix, and creates nothing', async () => {
  const cwd = workspace({ ...ticketSweep([{ id: './model', pool: 'h100' }]), taken: '' });
  const before = readdirSync(cwd);
  const bare = { SPELLSWEEP_PYTHON: '', SPELLSWEEP_CACHE: path.join(cwd, 'cache') };
  const names = ['Node', 'Python', 'GPU', 'Cache', 'Store', 'Temporal'];
  expect(await diagnose(['sweep.yaml'], { cwd, env: bare })).toEqual({ code: 0, names, failed: {} });

  const broken = { ...env, SPELLSWEEP_PYTHON: 'false' };
  expect(await diagnose(['sweep.yaml', '--store', 'taken/store'], { cwd, env: broken })).toEqual({
    code: 1,
    names: [...names, 'Control', 'Pool h100'],
    failed: {
      Python: expect.stringContaining('Unset SPELLSWEEP_PYTHON'),
      Store: expect.stringContaining('Name a folder'),
      'Pool h100': expect.stringContaining('spellsweep worker --pool h100'),
    },
  });
  const misnamed = { ...env, TEMPORAL_NAMESPACE: 'nope', CUDA_VISIBLE_DEVICES: '99' };
  expect((await diagnose([], { cwd, env: misnamed })).failed).toEqual({
    GPU: expect.stringContaining("can't use GPU 99"),
    Temporal: expect.stringContaining('Check TEMPORAL_NAMESPACE'),
  });
  expect(readdirSync(cwd)).toEqual(before);
});

test('a worker without a server says what to do', async () => {
  expect((await served.kill('SIGTERM')).code).toBe(0);
  const [unset, unreachable] = await Promise.all([cli(['worker']), cli(['worker'], { env })]);
  expect(unset).toMatchObject({ code: 2, stderr: expect.stringContaining('Set TEMPORAL_ADDRESS') });
  expect(unreachable).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`Can't reach Temporal at 127.0.0.1:${port}`),
  });
});
