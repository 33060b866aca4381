// The exports that hold whole runs' metrics for other programs.
import path from 'node:path';
import { InputError } from '../../lib/errors.js';
import { harnessResults } from '../../lib/export/harness-results.js';
import { writeEvents } from '../../lib/export/tensorboard.js';
import { writeOutput } from '../../lib/files.js';
import { metricLines } from '../../lib/summary/metric-lines.js';
import type { Summary } from '../../lib/summary/summary.js';
import { counted } from '../../lib/wording.js';
import { say } from '../print/output.js';

export async function exportMetrics(
  summaries: Summary[],
  format: 'tensorboard' | 'lm-eval',
  out?: string,
): Promise<void> {
  const empty = summaries.find((summary) => metricLines(summary).length === 0);
  if (empty)
    throw new InputError(
      `The run ${empty.run} has no metrics. Name a sweep that has finished a labelled task.`,
    );
  const inOrder = summaries.toSorted((a, b) => a.createdAt.localeCompare(b.createdAt));
  await (format === 'tensorboard' ? exportEvents(inOrder, out) : exportResults(inOrder, out));
}

async function exportEvents(summaries: Summary[], folder?: string): Promise<void> {
  if (!folder) throw new InputError("TensorBoard's logs are a folder. Name one with --out.");
  const files = new Set<string>();
  for (const summary of summaries) for (const file of await writeEvents(summary, folder)) files.add(file);
  say(`Wrote ${counted(files.size, 'file')} to ${folder}. Give that folder to TensorBoard's --logdir.`);
}

async function exportResults(summaries: Summary[], out?: string): Promise<void> {
  const all = summaries
    .flatMap(harnessResults)
    .map(({ file, json }) => ({ file, text: `${JSON.stringify(json, null, 2)}\n` }));
  if (out !== undefined && path.extname(out).toLowerCase() !== '.json') {
    for (const { file, text } of all) await writeOutput(path.join(out, file), [text]);
    return say(`Wrote ${counted(all.length, 'file')} to ${out}.`);
  }
  if (all.length > 1)
    throw new InputError(
      `The harness's results are a file for each model, and here are ${all.length}. Name a folder with --out.`,
    );
  if (out === undefined) process.stdout.write(all[0].text);
  else await writeOutput(out, [all[0].text]);
}
