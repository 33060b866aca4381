import path from 'node:path';
import { expect, test } from 'vitest';
import { cliJson, startCli, until } from '../support/cli.js';
import { descendants, stillAlive } from '../support/processes.js';
import { ticketSweep } from '../support/tickets.js';
import { testModel } from '../support/tools.js';
import { shardFiles, workspace } from '../support/workspace.js';

// Enough shards that some are left after three stops, each of which lets a few more finish.
const ROWS = 200;
const CELLS = ROWS * 4;

test('kill -9 twice and Ctrl-C lose no shard, leave no process, and change no result', async () => {
  const cwd = workspace(ticketSweep([await testModel()], { rows: ROWS, shard: { examples: 1 } }));
  const shards = () => shardFiles(path.join(cwd, '.spellsweep'));
  let kept: string[] = [];
  for (const [signal, state] of [
    ['SIGKILL', 'interrupted'],
    ['SIGKILL', 'interrupted'],
    ['SIGINT', 'cancelled'],
  ] as const) {
    const run = startCli(['run', 'sweep.yaml'], { cwd });
    const started = await until(
      'the engine has loaded',
      () => run.output.stderr.includes('Loading') && descendants(run.child.pid),
    );
    await until('more shards are stored', () => shards().length > kept.length + 1);
    await run.kill(signal);
    expect(started.map(({ command }) => command).join()).toMatch(/start-dev/);
    expect(started.map(({ command }) => command).join()).toMatch(/spellsweep_engine/);
    await until('no process is left', () => stillAlive(started).length === 0, 30);
    expect(shards()).toEqual(expect.arrayContaining(kept));
    kept = shards();
    const status = await cliJson(['status'], { cwd });
    expect(status.state).toBe(state);
    expect(status.cells.done).toBeLessThan(CELLS);
  }
  const { cells } = await cliJson(['status'], { cwd });

  // Two runs at once on another store give the undisturbed results.
  const [resumed, ...undisturbed] = await Promise.all([
    cliJson(['run', 'sweep.yaml'], { cwd }),
    cliJson(['run', 'sweep.yaml', '--store', 'calm'], { cwd }),
    cliJson(['run', 'sweep.yaml', '--store', 'calm'], { cwd }),
  ]);
  expect(resumed.cells).toEqual({ total: CELLS, computed: CELLS - cells.done, reused: cells.done });
  expect(shards()).toEqual(expect.arrayContaining(kept));
  expect(undisturbed.map((run) => run.results)).toEqual([resumed.results, resumed.results]);
  expect(undisturbed[0].cells.computed + undisturbed[1].cells.computed).toBe(CELLS);
});
