import { Command } from 'commander';
import { afterEach, expect, test, vi } from 'vitest';
import { addLabelsOption } from '../../cli/commands/labels-option.js';
import { catalogOf } from '../../runs/kinds.js';
import { preparePredict } from '../../runs/predict/prepare.js';
import { prepareSelect } from '../../runs/select/prepare.js';
import { prepareSweep } from '../../runs/start/snapshot.js';
import { newFolder, save } from '../lib/datasets/support.js';
import { cli } from '../support/cli.js';

const file = save('rows.csv', 'text,label\nDull.,-1\nFine.,0\nA joy.,1\n');
const [model, prompt] = ['acme/tiny', 'How is it?'];
const tasks = ['a', 'b'].map((name) => ({ name, data: { file }, prompts: [prompt] }));
const config = save('sweep.yaml', JSON.stringify({ models: [model], tasks }));

afterEach(() => vi.restoreAllMocks());

test.each([
  ['a sweep or a schedule', 'labels', (options) => prepareSweep(config, options)],
  ['select', '--labels', (options) => prepareSelect(file, { ...options, model }, vi.fn())],
  ['predict', '--labels', (options) => preparePredict(file, { ...options, model, prompt }, catalogOf)],
])('%s passes on a warning about the data, once', async (_, key, prepare) => {
  const onEvent = vi.fn();
  await prepare({ store: newFolder(), onEvent });
  expect(onEvent.mock.calls.flat().filter(({ level }) => level === 'warning')).toEqual([
    { type: 'message', level: 'warning', text: expect.stringContaining(`list it in ${key} with`) },
  ]);
});

test('plan writes it to stderr', async () => {
  const { stdout, stderr } = await cli(['plan', config, '--json', '--store', newFolder()]);
  expect(stderr).toContain('warning: 1 of 3 rows of rows.csv has the label -1');
  expect(JSON.parse(stdout).cells.total).toBe(6);
});

async function labelsFrom(...flags: string[]) {
  const stderr = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  const command = addLabelsOption(new Command()).action(() => undefined);
  await command.parseAsync(
    flags.flatMap((flag) => ['--labels', flag]),
    { from: 'user' },
  );
  return { labels: [...command.opts().labels].map((pair) => pair.join('>')), said: stderr.mock.calls.join() };
}

test.each([
  [
    ['a,b', 'c'],
    ['a>a', 'b>b', 'c>c'],
  ],
  [[' a , ,b,'], ['a>a', 'b>b']],
  [['a,"b, c",d'], ['a>a', 'b, c>b, c', 'd>d']],
  [
    ['a', 'b\\, c'],
    ['a>a', 'b, c>b, c'],
  ],
  [['-1="bad, sad","x, y"=z,k=a=b'], ['-1>bad, sad', 'x, y>z', 'k>a=b']],
  [['5",6" nails,a\\b,=,x='], ['5">5"', '6" nails>6" nails', 'a\\b>a\\b', '=>=', 'x=>x=']],
])('--labels %j gives %j', async (flags, labels) => {
  expect(await labelsFrom(...flags)).toEqual({ labels, said: '' });
});

test('a repeated --labels says where it splits what looks like one label', async () => {
  const { labels, said } = await labelsFrom('Loans, old', 'Cards');
  expect(labels).toEqual(['Loans>Loans', 'old>old', 'Cards>Cards']);
  expect(said).toContain('gives "Loans", "old". Write \\, for a comma');
});
