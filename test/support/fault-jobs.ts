import { cpSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pMap from 'p-map';
import { expect } from 'vitest';
import { lastNights, readRows, readSummary, rm } from '../../client/index.js';
import { triggerSchedule } from '../../client/schedules.js';
import { cliJson, until } from './cli.js';
import { BUCKET } from './s3-server.js';
import { background } from './standing.js';
import { LABELS, PROMPTS, tickets, ticketSweep, toCsv } from './tickets.js';
import { workspace } from './workspace.js';

/** All that a command may stop with while faults strike. A user would then repeat it. */
const PASSING_TROUBLE =
  /Can't use the store|Can't reach Temporal|stopped answering|damaged or gone|folder has changed/;

export const storeAt = (folder) => `s3://${BUCKET}/${folder}`;

/** Runs a command again whenever it is killed or meets an outage, until it succeeds. */
export function repeated(args, options) {
  let current;
  const command: any = {
    repeats: 0,
    kill: () => current.kill(),
    /** A repeat waits for this. */
    pause: Promise.resolve(),
  };
  command.ended = (async () => {
    for (; ; command.repeats++) {
      await command.pause;
      current = background([...args, '--json'], options);
      const { code, stdout, stderr } = await current.ended;
      if (code === 0) return JSON.parse(stdout);
      if (code === null) continue;
      expect(stderr, args.join(' ')).toMatch(PASSING_TROUBLE);
      expect(stderr).not.toMatch(/^\s+at /m);
      await sleep(500);
    }
  })();
  return command;
}

/**
 * The kinds of work that faults strike. Each starts a job in a folder of the bucket.
 * A job's `outcome` takes what it `ended` with, and must be the same with and without faults.
 */
export function faultJobs({ model: shared, shards, objects, env }) {
  // Its weights get overwritten.
  const model = path.join(workspace(), 'model');
  cpSync(shared, model, { recursive: true });
  const sweep = ticketSweep([model], { rows: shards, shard: { examples: 1 } });
  const templates = PROMPTS.flatMap((prompt) => ['', 'Now: ', 'Please: '].map((start) => start + prompt));
  const cwd = workspace({
    ...sweep,
    'night.yaml': { ...sweep['sweep.yaml'], fresh: true },
    'other.yaml': ticketSweep([model], {
      name: 'other',
      shard: { examples: 1 },
      task: { prompts: ['Who?'] },
    })['sweep.yaml'],
    'many.csv': toCsv(tickets(200)),
    'prompts.txt': templates.join('\n'),
  });
  const options = { cwd, env };
  const onMany = ['many.csv', '--model', model, '--labels', LABELS.join(',')];

  const command = (folder, args, outcome, own = {}) => {
    const started = repeated([...args, '--store', storeAt(folder)], { cwd, env: { ...env, ...own } });
    return { folder, model, command: started, ended: started.ended, outcome };
  };

  const stored = async (folder, run) => {
    const store = { store: storeAt(folder) };
    const { state, results, selection, labelling } = await readSummary(run, store);
    const cells = [];
    for await (const row of (await readRows(run, 'cells', store)).rows)
      cells.push({ ...row, run: undefined });
    return { state, results, selection, counts: labelling?.counts, cells };
  };

  const once = (make) => {
    let made;
    return () => (made ??= make());
  };

  const schedule = once(async () => {
    const flags = ['--cron', '0 0 1 1 *', '--keep', '2', '--no-webhook', '--store', storeAt('nights')];
    await cliJson(['schedule', 'create', 'night.yaml', '--name', 'night', ...flags], options);
    await nightEnded(await fire());
  });
  const fire = async () => {
    const started = async () => triggerSchedule('night').then((fired) => fired.started && fired.run);
    return until('the schedule fires', started);
  };
  const nightEnded = async (run) => {
    for (; ; await sleep(250)) {
      const [night] = await lastNights({ store: storeAt('nights') }).catch(() => []);
      if (night?.run === run && night.outcome !== 'running') return night;
    }
  };

  /** A small run, and the cells of a large one that was removed. */
  const littered = once(async () => {
    const store = storeAt('littered');
    for (const config of ['other.yaml', 'sweep.yaml'])
      await cliJson(['run', config, '--store', store], options);
    await rm(['tickets'], { store });
    return objects.list('littered/');
  });

  return {
    sweep: (folder) => command(folder, ['run', 'sweep.yaml'], ({ run }) => stored(folder, run)),

    local: (folder) =>
      command(folder, ['run', 'sweep.yaml'], ({ run }) => stored(folder, run), {
        TEMPORAL_ADDRESS: undefined,
      }),

    select: (folder) =>
      command(folder, ['select', ...onMany, '--prompts', 'prompts.txt'], ({ run }) => stored(folder, run)),

    predict(folder) {
      const out = path.join(cwd, 'labelled.csv');
      rmSync(out, { force: true });
      return command(folder, ['predict', ...onMany, '--out', out], ({ prompts, accuracy }) => ({
        prompts,
        accuracy,
        file: readFileSync(out, 'utf8'),
      }));
    },

    async night() {
      await schedule();
      const outcome = async ({ run, outcome, findings }) => ({
        outcome,
        findings,
        ...(await stored('nights', run)),
      });
      return { folder: 'nights', ended: nightEnded(await fire()), outcome };
    },

    async gc(folder) {
      const copy = async (key) => objects.put(key.replace('littered', folder), await objects.get(key));
      await pMap(await littered(), copy, { concurrency: 8 });
      return command(folder, ['gc', '--grace', '0'], async () => {
        const keys = (await objects.list(`${folder}/`)).filter((key) => !key.includes('/leases/'));
        expect(keys.length).toBeLessThan((await littered()).length - shards);
        return {
          keys: keys.map((key) => key.slice(folder.length)).sort(),
          ...(await stored(folder, 'other')),
        };
      });
    },
  };
}
