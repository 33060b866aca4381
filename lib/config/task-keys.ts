// Which keys a task may have, by its kind.
import { listed } from '../wording.js';
import type { Place } from './place.js';
import type { WrittenTask } from './schema.js';
import type { TaskKind } from './types.js';

type Key = keyof WrittenTask;

const OF_LM_EVAL: Key[] = [
  'name',
  'include',
  'examples',
  'shots',
  'seed',
  'maxInputTokens',
  'startToken',
  'perplexity',
];
const OF_TEXT: Key[] = [
  'name',
  'kind',
  'data',
  'examples',
  'seed',
  'maxInputTokens',
  'startToken',
  'perplexity',
];

function strayKey(task: WrittenTask, allowed: Key[]): Key | undefined {
  // No chat is what such a task has anyway.
  const isSet = (key: Key): boolean => task[key] !== undefined && !(key === 'chat' && !task.chat);
  return (Object.keys(task) as Key[]).find((key) => isSet(key) && !allowed.includes(key));
}

export function checkLmEvalKeys(task: WrittenTask, place: Place): void {
  const stray = strayKey(task, ['lmEval', ...OF_LM_EVAL]);
  if (!stray) return;
  throw place
    .at(stray)
    .error(
      `doesn't apply with lmEval, whose texts the harness makes. Remove it. Such a task takes ${listed(OF_LM_EVAL)}.`,
    );
}

export function checkKeysFitKind(task: WrittenTask, kind: TaskKind, place: Place): void {
  const misplaced = (keys: string[], tasks: string, fix: string): Error =>
    place.at(...keys).error(`applies only to ${tasks}. Remove it, or ${fix}.`);
  if (task.include) throw misplaced(['include'], 'tasks of lm-evaluation-harness', 'name one with lmEval');
  if (kind === 'text') {
    const stray = strayKey(task, task.shots === 0 ? [...OF_TEXT, 'shots'] : OF_TEXT);
    const column = (['fields', 'label'] as const).find((key) => task.data?.[key]);
    if (stray ?? column)
      throw misplaced(stray ? [stray] : ['data', column ?? ''], 'tasks with prompts', 'remove "kind: text"');
  }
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
