import { existsSync } from 'node:fs';
import { distinct, firstRepeat } from '../lists.js';
import { resolvePath } from '../paths.js';
import { suggest } from '../wording.js';
import { BUILT_IN_FOLDER, BUILT_IN_TASKS, readBuiltInTask } from './built-in-tasks.js';
import { checkFieldNames, checkLabels, checkPrompts, checkTaskTemplate } from './check-templates.js';
import { fieldsOf, textColumnsOf, type DataSource } from './data-source.js';
import { checkLanguages } from './languages.js';
import { Place, type Placed } from './place.js';
import { distinctPrompts, readWrittenPrompts, type WrittenPrompt } from './prompt-file.js';
import type { WrittenTask } from './schema.js';
import { defaultTemplate } from './templates.js';
import type { Label, TaskConfig, TaskKind } from './types.js';

/** What the top level of a config gives to the tasks that don't set their own. */
interface TopLevel {
  folder: string;
  examples: number;
  seed: TaskConfig['seed'];
  shots?: number;
  system?: string;
}

export async function resolveTasks(
  { value, place }: Placed<(string | WrittenTask)[]>,
  topLevel: TopLevel,
  flag?: string[],
): Promise<TaskConfig[]> {
  const written = value.map((task, index) => ({
    value: typeof task === 'string' ? { extends: task } : task,
    place: place.at(index),
  }));
  const names = written.map((task) => nameOf(task.value));
  const repeat = firstRepeat(names);
  if (names[repeat] !== undefined) {
    throw place.at(repeat).error(`two tasks are named "${names[repeat]}". Give one of them another "name".`);
  }

  const known = distinct([...written.flatMap((task) => task.value.name ?? []), ...BUILT_IN_TASKS]);
  const chosen = flag ? chooseTasks(written, flag) : written;
  if (chosen.length === 0) throw place.error('lists no task. Add one, such as "tasks: [antonyms]".');
  const tasks = [];
  for (const task of chosen) {
    const name = nameOf(task.value);
    if (name !== undefined && !known.includes(name)) {
      throw task.place.error(`unknown task "${name}". ${suggest(name, known)}`);
    }
    tasks.push(await resolveTask(task, topLevel));
  }
  return tasks;
}

/** `--tasks` keeps the tasks that it names, in the config's order and with their settings, and adds the others. */
function chooseTasks(tasks: Placed<WrittenTask>[], flag: string[]): Placed<WrittenTask>[] {
  const kept = tasks.filter(({ value }) => flag.some((name) => name === nameOf(value)));
  const added = distinct(flag).filter((name) => !kept.some(({ value }) => nameOf(value) === name));
  return [...kept, ...added.map((name) => ({ value: { extends: name }, place: new Place('--tasks') }))];
}

function nameOf(task: WrittenTask): string | undefined {
  return task.name ?? task.extends;
}

async function resolveTask(
  { value: own, place }: Placed<WrittenTask>,
  topLevel: TopLevel,
): Promise<TaskConfig> {
  const builtIn: WrittenTask =
    own.extends === undefined ? {} : await readBuiltInTask(own.extends, place.at('extends'));
  const task = { ...withAbsolutePaths(builtIn, BUILT_IN_FOLDER), ...withAbsolutePaths(own, topLevel.folder) };
  const name = nameOf(own);
  if (name === undefined)
    throw place.error('has no "name". Add one, or name a built-in task with "extends".');
  if (!task.data) throw missingKey(name, 'data: { file: examples.csv }', place.at('data'));
  if (!task.prompts) throw missingKey(name, 'prompts: prompts.txt', place.at('prompts'));

  const kind = task.kind ?? 'classification';
  // A user's copy of a built-in task's data has that task's fields and options, unless it names its own.
  const data = { fields: builtIn.data?.fields, options: builtIn.data?.options, ...task.data };
  checkKeysFitKind({ ...task, data }, kind, place);
  if (task.languages) checkLanguages(task.languages, place.at('languages'));
  const seed = task.seed ?? topLevel.seed;
  if (Array.isArray(seed) && firstRepeat(seed) >= 0)
    throw place.at('seed').error(`lists ${seed[firstRepeat(seed)]} twice. Remove one.`);

  const shape = {
    kind,
    hasText: textColumnsOf(data).length > 0,
    fields: fieldsOf(data).map(([field]) => field),
    hasLanguages: task.languages !== undefined,
  };
  const written = await readPrompts(task.prompts, place.at('prompts'));
  const prompts = distinctPrompts(written.value);
  const wrapsPrompts = kind !== 'word' && prompts.some(({ template }) => template === undefined);
  checkFieldNames(shape, wrapsPrompts, place.at('data', 'fields'));
  if (task.template !== undefined) checkTaskTemplate(task.template, shape, place.at('template'));
  checkPrompts(written, shape);
  const hasNoLabels = kind === 'classification' && Boolean(task.data.unlabelled) && !task.labels;
  const needsDefault = wrapsPrompts && (kind === 'choice' || shape.fields.length > 0 || hasNoLabels);

  return {
    name,
    builtIn: own.extends,
    kind,
    data: task.data,
    labels: task.labels && resolveLabels(task.labels, place.at('labels')),
    prompts,
    template: task.template ?? (needsDefault ? defaultTemplate(shape, !hasNoLabels) : undefined),
    separator: task.separator,
    examples: task.examples ?? topLevel.examples,
    seed,
    maxInputTokens: task.maxInputTokens,
    chat: task.chat,
    shots: task.shots ?? topLevel.shots,
    // A user's own copy brings its own demonstrations, and so needs no download.
    shotsFrom: own.shotsFrom || task.data.hub === builtIn.data?.hub ? task.shotsFrom : undefined,
    system: task.system ?? topLevel.system,
    languages: task.languages,
  };
}

function checkKeysFitKind(task: WrittenTask, kind: TaskKind, place: Place): void {
  const misplaced = (keys: string[], tasks: string, fix: string): Error =>
    place.at(...keys).error(`applies only to ${tasks}. Remove it, or ${fix}.`);
  if (kind !== 'classification' && task.labels)
    throw misplaced(['labels'], 'classification', `remove "kind: ${kind}"`);
  if (kind === 'word' && task.template !== undefined)
    throw misplaced(['template'], 'classification and choice tasks', 'remove "kind: word"');
  if (kind !== 'word' && task.languages) throw misplaced(['languages'], 'word tasks', 'add "kind: word"');
  if (kind !== 'choice' && task.data?.options)
    throw misplaced(['data', 'options'], 'choice tasks', 'add "kind: choice"');
  if (kind === 'choice' && !task.data?.options)
    throw place
      .at('data')
      .error(
        'has no options. Add the column that lists them, as in "options: choices", or a list of columns.',
      );
}

async function readPrompts(value: string | WrittenPrompt[], place: Place): Promise<Placed<WrittenPrompt[]>> {
  if (typeof value !== 'string') return { value, place };
  if (!existsSync(value))
    throw place.error(`there is no file ${value}. Check the path, or write a list of prompts.`);
  return readWrittenPrompts(value);
}

function withAbsolutePaths(task: WrittenTask, folder: string): WrittenTask {
  const { data, shotsFrom, prompts } = task;
  const absolute = (source: DataSource): DataSource =>
    source.file === undefined ? source : { ...source, file: resolvePaths(folder, source.file) };
  return {
    ...task,
    ...(data && { data: absolute(data) }),
    ...(shotsFrom && { shotsFrom: absolute(shotsFrom) }),
    ...(typeof prompts === 'string' && { prompts: resolvePath(folder, prompts) }),
  };
}

function resolvePaths(folder: string, written: string | string[]): string | string[] {
  return typeof written === 'string'
    ? resolvePath(folder, written)
    : written.map((one) => resolvePath(folder, one));
}

function missingKey(name: string, example: string, place: Place): Error {
  const orExtend = BUILT_IN_TASKS.includes(name) ? `, or "extends: ${name}" to change the built-in task` : '';
  return place.error(`is missing. Add it, such as "${example}"${orExtend}.`);
}

/** Labels are trimmed, as the values in the data are. */
export function resolveLabels(written: string[] | Map<string, string>, place: Place): Label[] {
  const pairs = Array.isArray(written) ? written.map((label) => [label, label] as const) : [...written];
  const labels = pairs.map(([value, word]) => ({ value: value.trim(), word: word.trim() }));
  checkLabels(labels, place);
  return labels;
}
