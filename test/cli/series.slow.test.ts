import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startDevServer } from '../../infra/dev-server.js';
import { cli, cliJson, until } from '../support/cli.js';
import { background, standing } from '../support/standing.js';
import { ticketSweep } from '../support/tickets.js';
import { log, testModel } from '../support/tools.js';
import { workspace } from '../support/workspace.js';

/** Each process finds another folder here, as the machines of a fleet do. */
const GLOB = '/proc/self/cwd/save-*';

test("a run and a schedule follow checkpoints that only the pool's worker has", async () => {
  const temporal = await startDevServer(log);
  onTestFinished(temporal.stop);
  const env = { TEMPORAL_ADDRESS: temporal.address };
  const models = [
    { id: GLOB, name: 'mine' },
    { id: '/proc/self/cwd/save-10', name: 'again' },
  ];
  const [cwd, workers] = [workspace(ticketSweep(models, { rows: 6 })), workspace()];
  const json = (...args) => cliJson(args, { cwd, env });
  const save = async (number, model) => {
    const folder = path.join(workers, `save-${number}`);
    cpSync(await testModel(model), folder, { recursive: true });
    writeFileSync(path.join(folder, 'trainer_state.json'), JSON.stringify({ global_step: number * 50 }));
  };
  const fire = async () => {
    const { run } = await until('the schedule fires', async () => {
      const triggered = await json('schedule', 'trigger', 'night');
      return triggered.started && triggered;
    });
    const file = path.join(cwd, '.spellsweep/v1/nights/night', `${run}.json`);
    return until('the night ends', () => {
      const night = existsSync(file) && JSON.parse(readFileSync(file, 'utf8'));
      return night.outcome !== 'running' && night;
    });
  };
  await standing(['worker', '--control'], env);
  const worker = background(['worker', '--pool', 'default'], { cwd: workers, env });
  await until('the worker is ready', () => worker.output.stderr.includes('"ready"'));

  const flags = [
    '--name',
    'night',
    '--cron',
    '0 0 1 1 *',
    '--no-webhook',
    '--max-drop',
    '1',
    '--models',
    'mine',
  ];
  const created = await cli(['schedule', 'create', 'sweep.yaml', ...flags], { cwd, env });
  expect(created).toMatchObject({ code: 0, stderr: expect.stringContaining(`matches ${GLOB} yet`) });
  expect((await fire()).outcome).toBe('waiting');

  await save(9, 'tiny');
  await save(10, 'other');
  const { results, cells } = await json('run', 'sweep.yaml');
  expect(cells).toEqual({ total: 72, computed: 48, reused: 24 });
  expect(results).toMatchObject([
    { model: 'mine@save-9', series: 'mine', trainingStep: 450 },
    { model: 'mine@save-10', series: 'mine', trainingStep: 500 },
    { model: 'again', prompts: results[1].prompts },
  ]);
  expect(results[0].prompts).not.toEqual(results[1].prompts);

  expect(await fire()).toMatchObject({
    outcome: 'passed',
    notes: ['mine@save-10 is compared with mine@save-9.'],
  });
  rmSync(path.join(workers, 'save-9'), { recursive: true });
  await save(11, 'tiny');
  const night = await fire();
  expect(night).toMatchObject({ outcome: 'passed', notes: ['mine@save-11 is compared with mine@save-10.'] });
  const summary = JSON.parse(
    readFileSync(path.join(cwd, '.spellsweep/v1/runs', night.run, 'summary.json'), 'utf8'),
  );
  expect(summary.cells).toEqual({ total: 48, computed: 24, reused: 24 });
});
