import type { TaskResult } from '../analysis/summary.js';

/** `ag_news`, or `translation (fra)`. */
export function taskName({ task, language }: Pick<TaskResult, 'task' | 'language'>): string {
  return language ? `${task} (${language})` : task;
}

export function listed(names: string[]): string {
  return new Intl.ListFormat('en-GB').format(names);
}
