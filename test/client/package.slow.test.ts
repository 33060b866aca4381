import { execFile } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { packagePath } from '../../lib/paths.js';
import { cleanEnvironment } from '../support/cli.js';
import { tickets } from '../support/tickets.js';
import { testModel } from '../support/tools.js';
import { workspace } from '../support/workspace.js';

async function sh(cwd, program, ...args) {
  return (await promisify(execFile)(program, args, { cwd, env: cleanEnvironment() })).stdout;
}

async function packed() {
  const folder = workspace();
  const printed = await sh(packagePath(), 'npm', 'pack', '--ignore-scripts', '--pack-destination', folder);
  return path.join(folder, printed.trim().split('\n').at(-1)!);
}

const program = (model) => `
import { InputError, readRows, run, type RunEvent } from 'spellsweep';

const config = { models: [${JSON.stringify(model)}], tasks: ['antonyms'], examples: 2 };
const stop = new AbortController();
const stopped = await run(config, { signal: stop.signal, onEvent: ({ type }) => type === 'progress' && stop.abort() }).catch((error: Error) => error);
const events: RunEvent[] = [];
const result = await run(config, { onEvent: (event) => events.push(event) });
let rows = 0;
for await (const row of (await readRows(result.run, 'cells')).rows) rows += Number(row.task === 'antonyms');
const refused = await run({ modles: [] }).catch((error: unknown) => error instanceof InputError);
console.log(JSON.stringify({ stopped: stopped instanceof Error && stopped.name, cells: result.cells.total, rows, refused, last: events.at(-1) }));
`;

// The git URL installs the last commit, not the working tree.
test.each([
  ['npm pack', packed],
  ['a git URL', async () => `git+file://${packagePath()}`],
])('installed from %s, the commands and the library work outside the checkout', async (_, source) => {
  const model = await testModel();
  const cwd = workspace({
    'package.json': { type: 'module', private: true },
    'tickets.csv': ['id,text', ...tickets(9).map(({ text }, id) => `${id},${text}`)].join('\n'),
    'program.ts': program(model),
  });
  await sh(cwd, 'npm', 'install', await source());
  const spellsweep = async (...args) =>
    JSON.parse(await sh(cwd, 'node_modules/.bin/spellsweep', ...args, '--json'));

  const quick = await spellsweep('run', 'quickstart', '--models', model, '--examples', '2');
  expect(quick).toMatchObject({ name: 'quickstart', state: 'completed' });
  const installed = path.join(cwd, 'node_modules/spellsweep');
  const pages = readdirSync(path.join(installed, 'docs')).filter((name) => name.endsWith('.md'));
  for (const page of ['README.md', 'CHANGELOG.md', ...pages.map((name) => `docs/${name}`)]) {
    const links = [...readFileSync(path.join(installed, page), 'utf8').matchAll(/\]\((?!http)([^)#]+)/g)];
    const dead = links.filter(([, link]) => !existsSync(path.join(installed, page, '..', link)));
    expect(
      dead.map(([, link]) => link),
      page,
    ).toEqual([]);
  }

  const { selected } = await spellsweep(
    'select',
    'tickets.csv',
    '--model',
    model,
    '--labels',
    'billing,bug,sales',
  );
  expect(selected).toHaveLength(3);
  await spellsweep('predict', 'tickets.csv');
  const labelled: any[] = parse(readFileSync(path.join(cwd, 'tickets.predicted.csv')), {
    bom: true,
    from: 2,
  });
  expect(labelled.map(([id, text]) => [id, text])).toEqual(
    tickets(9).map(({ text }, id) => [String(id), text]),
  );
  for (const [, , label] of labelled) expect(['billing', 'bug', 'sales']).toContain(label);

  const compiler = ['--strict', '--module', 'nodenext', '--target', 'es2023'];
  await sh(cwd, packagePath('node_modules/.bin/tsc'), ...compiler, 'program.ts');
  const printed = JSON.parse(await sh(cwd, process.execPath, 'program.js'));
  expect(printed).toMatchObject({
    stopped: 'AbortError',
    refused: true,
    rows: printed.cells,
    last: { cells: { done: printed.cells } },
  });
  expect(printed.cells).toBeGreaterThanOrEqual(200);
});
