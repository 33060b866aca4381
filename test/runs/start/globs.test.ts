import { symlinkSync, utimesSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { recordedStep } from '../../../lib/backends/checkpoint-files.js';
import { loadConfig } from '../../../lib/config/load.js';
import { seriesNames, trainingStep } from '../../../lib/config/series.js';
import { modelName } from '../../../lib/config/types.js';
import { hashValue } from '../../../lib/hash.js';
import { withFolders } from '../../../runs/start/globs.js';
import { scratchFolder } from '../../lib/config/scratch-folder.js';

const HEADER = Buffer.from(JSON.stringify({ __metadata__: {}, weight: { data_offsets: [0, 16] } }));
const WEIGHTS = Buffer.concat([Buffer.from([HEADER.length, 0, 0, 0, 0, 0, 0, 0]), HEADER, Buffer.alloc(16)]);

const saved = (...folders) =>
  Object.fromEntries(
    folders.flatMap((folder) => [
      [`${folder}/config.json`, '{}'],
      [`${folder}/model.safetensors`, WEIGHTS],
    ]),
  );
const TRAIN = saved('train/checkpoint-1000', 'train/checkpoint-20', 'train/checkpoint-300');

/** The models of a config that lies among these files, in a folder whose own name looks like a pattern. */
async function find(models, files = TRAIN, { flag, prepare }: any = {}) {
  const all = { ...files, 'sweep.yaml': `tasks: [cola]\nmodels: ${models}` };
  const root = scratchFolder(
    Object.fromEntries(Object.entries(all).map(([name, content]) => [`lab [1]/${name}`, content as any])),
  );
  const folder = path.join(root, 'lab [1]');
  prepare?.(folder);
  const warnings: string[] = [];
  const config = await loadConfig(path.join(folder, 'sweep.yaml'), { models: flag?.(folder) });
  const found = await withFolders(config, { onEvent: ({ text }: any) => warnings.push(text) });
  return { models: found.models, names: found.models.map(modelName), warnings, folder };
}

test.each([
  './train/checkpoint-*',
  'train/checkpoint-*/',
  './*/checkpoint-{20,300,1000}',
  './train/checkpoint-[123]*',
])('%s gives its folders in numeric order, with the ids that they have when listed by hand', async (glob) => {
  const { models, folder, warnings } = await find(`["${glob}"]`, { ...TRAIN, 'train/checkpoint-5.log': '' });
  expect(models).toMatchObject(
    [20, 300, 1000].map((step) => ({
      id: `${glob.startsWith('./') ? './' : ''}train/checkpoint-${step}`,
      folder: path.join(folder, `train/checkpoint-${step}`),
    })),
  );
  expect(warnings).toEqual([]);
});

test('revisions and globs pass their name and settings on, and numbers stay as written', async () => {
  const { models } = await find(
    '[{ id: a/b, revisions: [1.10, 007] }, { id: a/b, revisions: [main], name: c }, { id: ./train/*-20, name: half, dtype: float16 }]',
  );
  expect(models).toMatchObject([
    { id: 'a/b', name: 'a/b@1.10', revision: '1.10' },
    { id: 'a/b', name: 'a/b@007', revision: '007' },
    { id: 'a/b', name: 'c@main', revision: 'main' },
    { id: './train/checkpoint-20', name: 'half@checkpoint-20', dtype: 'float16' },
  ]);
});

test('a folder with signs in its name is itself, here or on a worker, and adds nothing to a spec', async () => {
  const ids = ['./run[1]', './what?', './a*', '/elsewhere/run[2] (copy)'];
  const { models, folder } = await find(JSON.stringify(ids), saved('run[1]', 'run1', 'what?', 'a*', 'ab'));
  expect(hashValue(models)).toBe(
    hashValue(ids.map((id) => ({ id, folder: path.resolve(folder, id), pool: 'default' }))),
  );
});

test('adapters, links and broken checkpoints are kept, and unfinished ones left out with a warning', async () => {
  const files = {
    ...saved('t/c (1)', 't/c (3)', 't/c (5)', 'away'),
    't/c (2)/adapter_config.json': '{}',
    't/c (2)/adapter_model.safetensors': WEIGHTS,
    't/c (3)/model.safetensors': WEIGHTS.subarray(0, -1),
    't/c (5)/model.safetensors': WEIGHTS.subarray(0, -1),
    't/c (6)/config.json': '{}',
    't/c (6)/model-00001-of-00002.safetensors': WEIGHTS,
    't/c (logs)/events.txt': '',
  };
  const prepare = (folder) => {
    symlinkSync('../away', path.join(folder, 't/c (4)'));
    for (const name of ['config.json', 'model.safetensors'])
      utimesSync(path.join(folder, 't/c (3)', name), 0, 0);
  };
  expect(await find('["t/c (*)"]', files, { prepare })).toMatchObject({
    names: ['t/c (1)', 't/c (2)', 't/c (3)', 't/c (4)'],
    warnings: [
      'Left out: t/c (5) (not fully written yet), t/c (6) (not fully written yet) and t/c (logs) (no model in it).',
    ],
  });
});

test('a glob that matches nothing, or what is also listed, is refused', async () => {
  await expect(find('[./train/step-*]')).rejects.toThrow('No folder matches the model ./train/step-*');
  await expect(find('[./train/*, ./train/checkpoint-20]')).rejects.toThrow(
    './train/checkpoint-20 comes twice',
  );
});

test.each([
  [['a/b'], ['a/b']],
  [
    ['x, y', 'gpt2,a/b'],
    ['a/b', 'x, y', 'gpt2'],
  ],
  [['c/d'], ['old@1', 'old@2']],
  [
    ['old@2', 'half@checkpoint-300'],
    ['old@2', 'half@checkpoint-300'],
  ],
  [
    ['half', 'half@checkpoint-300'],
    ['half@checkpoint-20', 'half@checkpoint-300', 'half@checkpoint-1000'],
  ],
])('--models %j picks %j', async (flag, names) => {
  const models =
    '[a/b, { id: a/b, name: "x, y" }, { id: c/d, name: old, revisions: [1, 2] }, { id: ./train/*, name: half }, ./none-*]';
  expect((await find(models, TRAIN, { flag: () => flag })).names).toEqual(names);
});

test('--models takes a new glob, commas and all', async () => {
  const { names } = await find('[a/b]', TRAIN, { flag: (folder) => [`${folder}/train/*-{20,1000}`] });
  expect(names.map((name) => path.basename(name))).toEqual(['checkpoint-20', 'checkpoint-1000']);
});

const folder = (id, more = {}) => ({ id, folder: `/${id}`, pool: 'default', ...more });
const hub = (revision, more = {}) => ({
  id: 'lab/m',
  revision,
  name: `m@${revision}`,
  pool: 'default',
  ...more,
});

test.each([
  [folder('./t/checkpoint-500/'), 7, 500],
  [folder('./t/iter_0001000'), undefined, 1000],
  [folder('./t/2000'), undefined, 2000],
  [folder('./step1_sft/final'), 7, 7],
  [folder('./global_step_20/actor'), undefined, 20],
  [folder('./pythia-160m', { revision: '123456' }), undefined, undefined],
  [hub('step0'), undefined, 0],
  [hub('stage1-step-480k-tokens5B'), undefined, 480_000],
  [hub('main'), undefined, undefined],
])('%j, recorded at %s, is at step %s', (model, recorded, step) => {
  expect(trainingStep(model, recorded)).toBe(step);
});

test("the recorded step is read from a trainer's file whose loss diverged", async () => {
  const state = '{"best_global_step": 5, "best_metric": NaN, "global_step": 40}';
  const root = scratchFolder({ 'a/trainer_state.json': state, 'b/config.json': '{}' });
  expect([await recordedStep(`${root}/a`), await recordedStep(`${root}/b`)]).toEqual([40, undefined]);
});

test.each([
  [
    [hub('step1'), hub('step2'), hub('main'), hub('step1', { name: 'half', dtype: 'float16' })],
    ['m@step*', 'm@step*', 'm@step*', undefined],
  ],
  [
    [hub('step1', { name: 'early' }), hub('step2', { name: 'late' })],
    ['early to late', 'early to late'],
  ],
  [
    [hub('v1'), hub('v2'), folder('./a'), folder('./b')],
    [undefined, undefined, undefined, undefined],
  ],
  [
    ['a/step1', 'a/step2', 'b/step1'].map((id) => folder(id, { glob: '*/step*' })),
    ['a/step*', 'a/step*', 'b/step*'],
  ],
  [['step1/x', 'step1/y'].map((id) => folder(id, { glob: 'step1/*' })), ['step1/*', 'step1/*']],
])('series %#', (models, series) => {
  const names = seriesNames(models);
  expect(models.map((model) => names.get(modelName(model)))).toEqual(series);
});
