import path from 'node:path';
import { expect, test } from 'vitest';
import { loadConfig } from '../../../lib/config/load.js';
import { InputError } from '../../../lib/errors.js';
import { scratchFolder } from './scratch-folder.js';

/** The message for a bad config, without the scratch folder's path. */
async function refusal(yaml, files = {}) {
  const folder = scratchFolder({ 'c.yaml': yaml, ...files });
  const error = await loadConfig(path.join(folder, 'c.yaml')).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  return error.message.replaceAll(folder + path.sep, '');
}

const top = (line) => `models: [gpt2]\ntasks: [cola]\n${line}`;
const models = (list) => `tasks: [cola]\nmodels: [${list}]`;
const tasks = (list) => `models: [gpt2]\ntasks: [${list}]`;
const task = (keys, base = 'cola') => `models: [gpt2]\ntasks:\n- extends: ${base}\n  ${keys}`;

// prettier-ignore
test.each([
  ['', 'c.yaml: has no value. Write a map'],
  ['tasks: [cola]', 'c.yaml, models: lists no model.'],
  [tasks(''), 'c.yaml, line 2, tasks: lists no task.'],
  [top('exampels: 3'), 'c.yaml, line 3, exampels: unknown key "exampels". Did you mean "examples"?'],
  [top('shard: { prompt: 1 }'), 'line 3, shard.prompt: unknown key "prompt". Did you mean "prompts"?'],
  [top('examples: 1,000'), 'line 3, examples: must be a whole number in plain digits, or all.'],
  [top('examples: 1.000'), 'line 3, examples: must be a whole number in plain digits, or all.'],
  [top('familySize: 0'), 'line 3, familySize: must be at least 1.'],
  [top('fresh: maybe'), 'line 3, fresh: must be true or false.'],
  [top('name: ../up'), 'line 3, name: must start with a letter or digit'],
  [top(`name: ${'a'.repeat(65)}`), 'hold at most 64'],
  [top('store: https://s3.example.org/b'), 'line 3, store: must be a folder or s3://bucket/prefix.'],
  [top('store: s3:/bucket'), 'line 3, store: must be a folder or s3://bucket/prefix.'],
  [top('tasks: [imdb]'), 'line 3: this key is written twice.'],
  [top('---\nname: b'), 'line 3: a second document starts here.'],
  ['```yaml\nmodels: [gpt2]\n```', 'line 1: is a Markdown code fence.'],
  ['name:\u00a0a\nmodels: [gpt2]', 'line 1: has a no-break space'],
  ['models:\n\t- gpt2', 'line 2: is indented with a tab.'],
  [models('{ id: a, endpoint: "gpu7:8000" }'), 'models[0].endpoint: is not a web address.'],
  [models('{ id: a, endpoint: "http://me:secret@gpu7/v1" }'), 'endpoint: may not hold credentials or options. Put the key in SPELLSWEEP_SERVER_KEY.'],
  [models('{ id: a, endpoint: "http://gpu7/v1", revisions: [b, c] }'), 'endpoint: applies to one model'],
  [models('{ id: a, servedName: b }'), 'servedName: applies only to a model with an endpoint.'],
  [models('{ id: a, dtype: fp16 }'), 'line 2, models[0].dtype: is not a known value. Did you mean "float16"?'],
  [models('{ id: a, pool: a b }'), 'line 2, models[0].pool: must start with a letter or digit'],
  [models('a, { id: a, dtype: float16 }'), 'models[1]: this model is listed twice. To compare its revisions or dtypes, add a different `name` to each.'],
  [models('a, { id: b, name: a }'), 'models[1]: another model has the name "a".'],
  [models('{ id: a, revisions: [x] }, { id: a, revisions: [x], dtype: float16 }'), 'models[1]: another model has the name "a@x".'],
  [models('{ id: a, revisions: [x], revision: y }'), "models[0].revision: can't stand beside `revisions`."],
  [models('{ id: a, revisions: [x, y, x] }'), 'models[0].revisions[2]: this revision is listed twice.'],
  [models('{ id: a, revisions: [] }'), 'models[0].revisions: is empty.'],
  [models('{ id: ./a-*, revisions: [x] }'), 'models[0].revisions: applies only to a Hub model'],
  [models('{ id: a, name: "b\\nc" }'), 'models[0].name: must be one line'],
  [models('https://huggingface.co/gpt2'), 'models[0]: is neither a Hub id'],
  [models('{ id: ./a, revision: main }'), 'models[0].revision: applies only to a Hub model'],
  [models('{ id: a, languages: [fr] }'), 'models[0].languages[0]: Unknown language "fr".'],
  [tasks('agnews'), 'line 2, tasks[0]: unknown task "agnews". Did you mean "ag_news"?'],
  [tasks('{ name: a, extends: imbd }'), 'tasks[0].extends: unknown task "imbd". Did you mean "imdb"?'],
  [tasks('imdb, { extends: imdb }'), 'tasks[1]: two tasks are named "imdb".'],
  [tasks('{ name: imdb }'), 'or "extends: imdb"'],
  [tasks('{ name: a, data: { file: a.csv } }'), 'tasks[0].prompts: is missing.'],
  [tasks('{ prompts: [a] }'), 'tasks[0]: has no "name".'],
  [task('data: a.csv'), 'line 4, tasks[0].data: must be a map of keys to values. Its keys: file,'],
  [task('data: { file: a.csv, txt: b }'), 'line 4, tasks[0].data.txt: unknown key "txt". Did you mean "text"?'],
  [task('data: { file: "C:\\Users\\a.csv" }'), 'line 4: a backslash in double quotes'],
  [task('labels: a, b'), 'line 4, tasks[0].labels: must be a list, such as [a, b], or a map'],
  [task('labels: [a]'), 'tasks[0].labels: needs at least two labels'],
  [task("labels: [a, ' a ']"), 'tasks[0].labels: two labels have the value "a".'],
  [task('labels: { 0: a, 1: a }'), 'tasks[0].labels: two labels have the word "a".'],
  [task('labels: { 0: , 1: a }'), 'tasks[0].labels.0: is empty.'],
  [task(`labels: [${[...Array(1001).keys()]}]`), 'tasks[0].labels: is past the limit of 1,000.'],
  [task("template: '{input} Answer:'"), 'line 4, tasks[0].template: has no {prompt}.'],
  [task("template: '{text} {prompt}'"), 'line 4, tasks[0].template: has no {input}.'],
  [task('languages: [fra]'), 'tasks[0].languages: applies only to word tasks.'],
  [task('labels: [a, b]', 'antonyms'), 'tasks[0].labels: applies only to classification.'],
  [task("template: '{input} {prompt}'", 'antonyms'), 'tasks[0].template: applies only to classification and choice tasks.'],
  [task('languages: [fra, fra]', 'translation'), 'tasks[0].languages[1]: "fra" is listed twice.'],
  [task("prompts: ['{word} in {language} is']", 'antonyms'), 'prompts[0]: uses {language}, but the task has no languages.'],
  [task('prompts: []'), 'line 4, tasks[0].prompts: has no prompts.'],
  [task('prompts: absent.txt'), 'line 4, tasks[0].prompts: there is no file absent.txt.'],
  [task('prompts:\n  - Task: decide'), 'line 5, tasks[0].prompts[0].Task: unknown key "Task"'],
  [task('prompts:\n  - {Word} is not'), 'put quotes around any text'],
  [task('prompts:\n  - *Which* is it?'), 'put quotes around any text'],
  [task('prompts:\n  - !Which is it?'), 'put quotes around any text'],
])('bad config %#', async (yaml, message) => {
  expect((await refusal(yaml)).toLowerCase()).toContain(message.toLowerCase());
});

test('a bad word prompt is reported at its line in the prompt file', async () => {
  const files = { 'p.txt': '{word} is\n\n{word} is\nThe opposite is\n' };
  expect(await refusal(task('prompts: p.txt', 'antonyms'), files)).toMatch(
    /^p\.txt, line 4.*has no \{word\} or \{Word\}/,
  );
});

test('several problems are reported together, up to a screenful', async () => {
  const lines = (await refusal(models(Array(11).fill('{ pool: a }')))).split('\n');
  expect(lines).toHaveLength(9);
  expect(lines[7]).toContain('models[7].id');
  expect(lines[8]).toBe('… and 3 more.');
});

test.each([
  top('store: s3://KEY:hunter2@bucket/prefix'),
  top('store: s3://KEY:hunter2/x+y@bucket/prefix'),
  top('store: s3://hunter2@bucket'),
  top('store: s3://bucket/prefix?secret=hunter2'),
  top('store: [s3://KEY:hunter2@bucket'),
  top('token: hunter2'),
  models('https://ada:hunter2@huggingface.co/gpt2'),
])('a secret is refused and not repeated: %#', async (yaml) => {
  expect(await refusal(yaml)).not.toContain('hunter2');
});

test('a config that does not exist', async () => {
  await expect(loadConfig('absent.yaml')).rejects.toThrow(/absent\.yaml.*no such file/);
});
