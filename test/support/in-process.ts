import path from 'node:path';
import { catalogOf } from '../../runs/kinds.js';
import { resultsOf } from '../../runs/spec/spec.js';
import { prepareSweep } from '../../runs/start/snapshot.js';
import { finishRun } from '../../runs/sweep/finish.js';
import { computeShard, planTask } from '../../runs/work/shards.js';
import { workspace } from './workspace.js';

export const jsonLines = (rows) => rows.map((row) => JSON.stringify(row)).join('\n');

/** Takes a sweep's steps with a real engine and a real store, but without the seconds that Temporal takes to start. */
export async function sweepInProcess(engine, config, files = {}) {
  const folder = workspace({ ...files, 'sweep.yaml': { store: 'store', ...config } });
  const { store, spec } = await prepareSweep(path.join(folder, 'sweep.yaml'), {});
  const run = await catalogOf(store).runFor(spec);
  const pins = [];
  for (const model of spec.models) pins.push(await engine.pin(model));
  await run.savePins(pins);
  let tokens = 0;
  for (const result of resultsOf(spec)) {
    const { context, shards } = await planTask(run, result, pins[result.model]);
    for (const { examples, prompts, contentFreePrefix: prefix = context.prefix } of shards)
      tokens += (await computeShard(store, engine, { ...context, prefix }, { examples, prompts })).tokens;
  }
  await finishRun(run, { computed: 0, failures: [], final: true });
  const summary = await run.summary();
  const cells: any[] = [];
  for await (const row of (await run.kind.rows(run, summary, 'cells')).rows) cells.push(row);
  return { folder, run, summary: summary as any, cells, tokens };
}
