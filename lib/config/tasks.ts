import { existsSync, statSync } from 'node:fs';
import { distinct, firstRepeat } from '../lists.js';
import { resolvePath } from '../paths.js';
import { suggest } from '../wording.js';
import { BUILT_IN_FOLDER, BUILT_IN_TASKS, readBuiltInTask } from './built-in-tasks.js';
import {
  checkAnswer,
  checkFieldNames,
  checkLabels,
  checkPrompts,
  checkTaskTemplate,
} from './check-templates.js';
import { fieldsOf, textColumnsOf, type DataSource } from './data-source.js';
import { resolveExpand } from './expand.js';
import { checkLanguages } from './languages.js';
import { Place, type Placed } from './place.js';
import { distinctPrompts, readWrittenPrompts, seedsOf, type WrittenPrompt } from './prompt-file.js';
import type { WrittenTask } from './schema.js';
import { checkKeysFitKind, checkLmEvalKeys } from './task-keys.js';
import { defaultTemplate } from './templates.js';
import type { ContextSettings, Label, TaskConfig } from './types.js';

const DEFAULT_EXAMPLES = 1000;
/** In place of a prompt file: only the first prompt of a built-in task. */
const CUSTOMARY = 'customary';
/** Before a name in `--tasks`. */
const LM_EVAL = 'lm-eval:';
/** The seed of the harness's demonstrations. */
const LM_EVAL_SEED = 1234;
/** A document is scored as it stands. */
const NO_PROMPT = { text: '', template: '' };

/** What the top level of a config gives to the tasks that don't set their own. */
interface TopLevel extends Pick<
  WrittenTask,
  'examples' | 'seed' | 'shots' | 'system' | 'startToken' | 'perplexity'
> {
  folder: string;
}

export async function resolveTasks(
  { value, place }: Placed<(string | WrittenTask)[]>,
  topLevel: TopLevel,
  flag?: string[],
): Promise<TaskConfig[]> {
  const written = value.map((task, index) => ({
    value: typeof task === 'string' ? taskNamed(task) : task,
    place: place.at(index),
  }));
  const names = written.map((task) => nameOf(task.value));
  const repeat = firstRepeat(names);
  if (names[repeat] !== undefined) {
    throw place.at(repeat).error(`two tasks are named "${names[repeat]}". Give one of them another "name".`);
  }

  const known = distinct([
    ...written.flatMap((task) =>
      nameOf(task.value) === task.value.extends ? [] : (nameOf(task.value) ?? []),
    ),
    ...BUILT_IN_TASKS,
  ]);
  const chosen = flag ? chooseTasks(written, flag) : written;
  if (chosen.length === 0) throw place.error('lists no task. Add one, such as "tasks: [antonyms]".');
  const tasks = [];
  for (const task of chosen) {
    const name = nameOf(task.value);
    if (name !== undefined && !task.value.lmEval && !known.includes(name)) {
      throw task.place.error(`unknown task "${name}". ${suggest(name, known)}`);
    }
    tasks.push(
      task.value.lmEval
        ? resolveLmEval(task, task.value.lmEval, topLevel)
        : await resolveTask(task, topLevel),
    );
  }
  return tasks;
}

/** `--tasks` keeps the tasks that it names, in the config's order and with their settings, and adds the others. */
function chooseTasks(tasks: Placed<WrittenTask>[], flag: string[]): Placed<WrittenTask>[] {
  const isNamed = (task: WrittenTask, name: string): boolean =>
    name === nameOf(task) || (task.lmEval !== undefined && name === LM_EVAL + task.lmEval);
  const kept = tasks.filter(({ value }) => flag.some((name) => isNamed(value, name)));
  const added = distinct(flag).filter((name) => !kept.some(({ value }) => isNamed(value, name)));
  return [...kept, ...added.map((name) => ({ value: taskNamed(name), place: new Place('--tasks') }))];
}

function taskNamed(name: string): WrittenTask {
  return name.startsWith(LM_EVAL) && name !== LM_EVAL
    ? { lmEval: name.slice(LM_EVAL.length) }
    : { extends: name };
}

function nameOf(task: WrittenTask): string | undefined {
  return task.name ?? task.extends ?? task.lmEval;
}

export function sizeOf(examples: WrittenTask['examples']): number | undefined {
  return examples === 'all' ? Infinity : examples;
}

function checkedSeed(seed: TaskConfig['seed'], place: Place): TaskConfig['seed'] {
  if (Array.isArray(seed) && firstRepeat(seed) >= 0)
    throw place.at('seed').error(`lists ${seed[firstRepeat(seed)]} twice. Remove one.`);
  return seed;
}

function contextSettings(task: WrittenTask, topLevel: TopLevel, usual: boolean): ContextSettings {
  return {
    noStart: !(task.startToken ?? topLevel.startToken ?? usual) || undefined,
    noPerplexity: !(task.perplexity ?? topLevel.perplexity ?? usual) || undefined,
  };
}

function resolveLmEval(
  { value: task, place }: Placed<WrittenTask>,
  name: string,
  topLevel: TopLevel,
): TaskConfig {
  checkLmEvalKeys(task, place);
  const include = task.include && resolvePath(topLevel.folder, task.include);
  if (include && !statSync(include, { throwIfNoEntry: false })?.isDirectory())
    throw place
      .at('include')
      .error(`there is no folder ${include}. Name the one that holds your task files.`);
  return {
    name: task.name ?? name,
    lmEval: { name, include },
    kind: 'choice',
    data: {},
    prompts: [],
    examples: sizeOf(task.examples ?? topLevel.examples) ?? Infinity,
    // Not the top level's, which is there for other tasks' samples and would change published numbers.
    seed: checkedSeed(task.seed ?? LM_EVAL_SEED, place),
    maxInputTokens: task.maxInputTokens,
    chat: false,
    shots: task.shots ?? topLevel.shots,
    ...contextSettings(task, topLevel, false),
  };
}

async function resolveTask(
  { value: own, place }: Placed<WrittenTask>,
  topLevel: TopLevel,
): Promise<TaskConfig> {
  const builtIn: WrittenTask =
    own.extends === undefined ? {} : await readBuiltInTask(own.extends, place.at('extends'));
  const { prompts: ownPrompts, ...withoutPrompts } = own;
  const customary = ownPrompts === CUSTOMARY;
  if (customary && own.extends === undefined)
    throw place.at('prompts').error('can be customary only in a built-in task. Name one with "extends".');
  const task = {
    ...withAbsolutePaths(builtIn, BUILT_IN_FOLDER),
    ...withAbsolutePaths(customary ? withoutPrompts : own, topLevel.folder),
  };
  const name = nameOf(own);
  if (name === undefined)
    throw place.error('has no "name". Add one, or name a built-in task with "extends".');
  if (!task.data) throw missingKey(name, 'data: { file: examples.csv }', place.at('data'));

  const kind = task.kind ?? 'classification';
  // A user's copy of a built-in task's data has that task's fields and options, unless it names its own.
  const data = { fields: builtIn.data?.fields, options: builtIn.data?.options, ...task.data };
  checkKeysFitKind({ ...task, data }, kind, place);
  if (task.languages) checkLanguages(task.languages, place.at('languages'));
  const seed = checkedSeed(task.seed ?? topLevel.seed ?? 0, place);
  const examples = sizeOf(task.examples ?? topLevel.examples);
  const common = {
    name,
    builtIn: own.extends,
    kind,
    data: task.data,
    seed,
    maxInputTokens: task.maxInputTokens,
  };
  if (kind === 'text') {
    const prompts = [NO_PROMPT];
    return {
      ...common,
      prompts,
      separator: '',
      examples: examples ?? Infinity,
      chat: false,
      noPerplexity: true,
    };
  }
  if (!task.prompts) throw missingKey(name, 'prompts: prompts.txt', place.at('prompts'));

  const shape = {
    kind,
    hasText: textColumnsOf(data).length > 0,
    fields: fieldsOf(data).map(([field]) => field),
    hasLanguages: task.languages !== undefined,
    answer: task.answer,
  };
  const written = await readPrompts(task.prompts, place.at('prompts'));
  const prompts = distinctPrompts(written.value).slice(0, customary ? 1 : undefined);
  const wrapsPrompts = kind !== 'word' && prompts.some(({ template }) => template === undefined);
  checkFieldNames(shape, wrapsPrompts, place.at('data', 'fields'));
  if (task.answer !== undefined) checkAnswer(task.answer, shape, place.at('answer'));
  if (task.answer !== undefined && wrapsPrompts && task.template === undefined)
    throw place.at('answer').error('needs a template with {option}. Write each prompt as "template: …".');
  if (task.template !== undefined) checkTaskTemplate(task.template, shape, place.at('template'));
  checkPrompts(written, shape);
  const expand = resolveExpand(task.expand, topLevel.folder, place.at('expand'));
  const hasNoLabels = kind === 'classification' && Boolean(task.data.unlabelled) && !task.labels;
  const needsDefault = wrapsPrompts && (kind !== 'classification' || shape.fields.length > 0 || hasNoLabels);

  return {
    ...common,
    ...contextSettings(task, topLevel, true),
    labels: task.labels && resolveLabels(task.labels, place.at('labels')),
    // A built-in pool is already an expansion of its seeds.
    prompts: expand && !ownPrompts ? seedsOf(prompts) : prompts,
    expand,
    template: task.template ?? (needsDefault ? defaultTemplate(shape, !hasNoLabels) : undefined),
    answer: task.answer,
    separator: task.separator,
    examples: examples ?? DEFAULT_EXAMPLES,
    chat: task.chat,
    shots: task.shots ?? topLevel.shots,
    // A user's own copy brings its own demonstrations, and so needs no download.
    shotsFrom: own.shotsFrom || task.data.hub === builtIn.data?.hub ? task.shotsFrom : undefined,
    system: task.system ?? topLevel.system,
    languages: task.languages,
  };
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
