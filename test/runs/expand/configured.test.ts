import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { loadConfig } from '../../../lib/config/load.js';
import { withGrownPools } from '../../../runs/expand/configured.js';
import { plan } from '../../../runs/sweep/plan.js';
import { tickets, toCsv } from '../../support/tickets.js';
import { workspace } from '../../support/workspace.js';

function configWith(...tasks) {
  const files = {
    'tickets.csv': toCsv(tickets(6)),
    'writer/config.json': '{}',
    'sweep.yaml': `store: store\nmodels: [lab/m]\ntasks: [${tasks.join()}]`,
  };
  return path.join(workspace(files), 'sweep.yaml');
}
const own = (expand, file = 'tickets.csv') =>
  `{ name: own, data: { file: ${file} }, prompts: ['Which team?'], expand: ${expand} }`;
const grower = () => vi.fn(async (...[seeds]: any[]) => ({ prompts: [...seeds, { text: 'New?' }] }));

test('each task’s seeds are grown with its settings, its labels and the config’s store', async () => {
  const file = configWith(
    own('{ paraphraser: writer, translator: false, target: 20 }'),
    '{ extends: antonyms, examples: 2, expand: true }',
  );
  const expand = grower();
  const { tasks } = await withGrownPools(await loadConfig(file), {}, expand);
  expect(tasks.map(({ prompts }) => prompts.length)).toEqual([2, 13]);
  const [paraphraser, store] = ['writer', 'store'].map((name) => path.join(path.dirname(file), name));
  expect(expand.mock.calls[0][1]).toMatchObject({
    paraphraser,
    translator: false,
    target: 20,
    labels: ['billing', 'bug', 'sales'],
    store,
  });
});

test('a plan says that it counts only the seeds', async () => {
  expect((await plan(configWith(own(true)))).notes).toEqual([
    expect.stringContaining('only the seeds of own'),
  ]);
});

test.each([
  [own('{ pivots: [eng] }'), /own can't be expanded.*expand\.pivots/],
  [own('{ paraphraser: no, translator: false }'), /expand.*nothing to do/],
  [own('{ targit: 5 }'), /Did you mean "target"/],
  [own(true, 'absent.csv'), /absent\.csv/],
])('%s is refused before anything is generated', async (task, message) => {
  const expand = grower();
  await expect(
    loadConfig(configWith(task)).then((config) => withGrownPools(config, {}, expand)),
  ).rejects.toThrow(message);
  expect(expand).not.toHaveBeenCalled();
});
