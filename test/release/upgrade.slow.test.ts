import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startDevServer } from '../../infra/dev-server.js';
import { enginePython } from '../../lib/backends/engine/python.js';
import { packagePath } from '../../lib/paths.js';
import { cli, cliJson, until } from '../support/cli.js';
import { background, standing } from '../support/standing.js';
import { PROMPTS, ticketSweep } from '../support/tickets.js';
import { log, testModel } from '../support/tools.js';
import { shardFiles, workspace } from '../support/workspace.js';

const RELEASES = ['e042abb', '55ed1f7'];
const ROWS = 200;

/** Builds a release from git's history, with its own packages. */
function buildRelease(commit) {
  const folder = workspace();
  const archive = path.join(folder, 'release.tar');
  execFileSync('git', ['archive', '--output', archive, commit], { cwd: packagePath('.') });
  execFileSync('tar', ['-xf', archive], { cwd: folder });
  execFileSync('npm', ['ci', '--ignore-scripts'], { cwd: folder });
  execFileSync('npm', ['run', 'build'], { cwd: folder });
  return path.join(folder, 'dist/cli/main.js');
}

test.each(RELEASES)(
  "a run and a night that %s began end on today's workers, with every shard",
  async (commit) => {
    const temporal = await startDevServer(log);
    onTestFinished(temporal.stop);
    const files = ticketSweep([await testModel()], { rows: ROWS, shard: { examples: 1 } });
    const night = { ...files['sweep.yaml'], fresh: true, examples: 20 };
    const cwd = workspace({ ...files, 'night.yaml': night });
    const store = path.join(cwd, '.spellsweep');
    const env = { TEMPORAL_ADDRESS: temporal.address };
    const today = { cwd, env };
    const old = {
      cwd,
      env: { ...env, SPELLSWEEP_PYTHON: await enginePython(log) },
      main: buildRelease(commit),
    };

    const oldWorker = background(['worker'], old);
    const { run } = await cliJson(['run', 'sweep.yaml', '--detach'], old);
    await cliJson(
      ['schedule', 'create', 'night.yaml', '--name', 'night', '--cron', '0 0 1 1 *', '--no-webhook'],
      old,
    );
    await until('the old worker scores', () => shardFiles(store).length > 0);
    const [fired, early] = await Promise.all([
      cliJson(['schedule', 'trigger', 'night'], old),
      cli(['run', 'sweep.yaml', '--detach', '--store', 'calm'], today),
    ]);
    expect(early.stderr).toMatch(/no control worker.*spellsweep worker/s);
    await until('the night has begun', () =>
      existsSync(path.join(store, 'v1/runs', fired.run, 'status.json')),
    );
    await oldWorker.kill('SIGTERM');
    const before = shardFiles(store);
    expect(before.length).toBeLessThan(ROWS);

    const worker = await standing(['worker'], env);
    const fix = '`spellsweep schedule update night`';
    expect(worker.output.stderr).toContain(fix);
    expect((await cli(['doctor'], today)).stdout).toContain(fix);
    expect((await cli(['status', run], today)).stdout).toContain(`\`spellsweep resume ${run} --store `);
    await cliJson(['resume', run, '--detach'], today);
    const updated = await cli(['schedule', 'update', 'night'], today);
    expect(updated.stderr).toContain(`\`spellsweep resume ${fired.run} --store `);
    await cliJson(['resume', fired.run], today);
    const completes = (...args) =>
      until(`${args[0]} completes`, async () => {
        const { state, failures } = await cliJson(['status', ...args], today);
        expect(failures).toEqual([]);
        return state === 'completed';
      });
    const outcomeOf = (id) =>
      until(`${id} is judged`, async () => {
        const { last } = await cliJson(['schedule', 'show', 'night'], today);
        return last.run === id && last.outcome !== 'running' && last.outcome;
      });
    const fire = () =>
      until('the schedule fires', async () => {
        const next = await cliJson(['schedule', 'trigger', 'night'], today);
        return next.started && next.run;
      });
    await completes(run);
    await completes('tickets', '--store', 'calm');
    expect(await outcomeOf(fired.run)).toBe('first');
    expect(await outcomeOf(await fire())).toBe('passed');
    await cliJson(['schedule', 'update', 'night', '--keep', '5'], today);
    expect(await outcomeOf(await fire())).toBe('passed');

    await cliJson(['gc', '--grace', '0'], today);
    expect(shardFiles(store)).toEqual(expect.arrayContaining(before));
    const [cells, calm] = await Promise.all(
      [[run], ['tickets', '--store', 'calm']].map((args) =>
        cliJson(['export', ...args, '--level', 'cells'], today),
      ),
    );
    const scores = (rows) => rows.flatMap((cell) => [cell.context_logprob, ...cell.label_logprobs]);
    expect(cells).toHaveLength(ROWS * PROMPTS.length);
    expect(scores(cells)).toEqual(scores(calm).map((score) => expect.closeTo(score, 3)));
  },
);
