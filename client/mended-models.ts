import type { Run } from '../lib/runs/run.js';
import { surveyRun } from '../lib/runs/survey.js';

/**
 * Forgets the pin of each model folder that failed before any of its cells was stored. Mending a folder changes
 * its revision, and with no cell of the old one there is nothing that the new one could be mixed with.
 */
export async function unpinFailedFolders(run: Run): Promise<void> {
  const pins = await run.pins();
  const failures = (await run.read('status'))?.failures ?? [];
  const failed = new Set(failures.map(({ model }) => model).filter((model) => pins[model]?.folder));
  if (failed.size === 0) return;
  for (const { model, task, missing } of await surveyRun(run, pins))
    if (missing < run.spec.tasks[task].cells) failed.delete(model);
  await run.write('pins', { pins: pins.map((pin, model) => (failed.has(model) ? null : pin)) });
}
