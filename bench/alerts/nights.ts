import { mkdtemp } from 'node:fs/promises';
import path from 'node:path';
import { range } from '../../lib/lists.js';
import { gridPart } from '../../lib/scoring/grid.js';
import { writeShard } from '../../lib/store/shards.js';
import { Store } from '../../lib/store/store.js';
import { summarise, summariseTask } from '../../lib/summary/summarise.js';
import { catalogOf } from '../../runs/kinds.js';
import { needsAlert } from '../../runs/nightly/alerts.js';
import { judgeNight } from '../../runs/nightly/judge.js';
import { nightOf, writeNight } from '../../runs/nightly/night.js';
import { runFacts } from '../../runs/results/publish.js';
import type { Model } from './cells.js';
import { alertedBefore, paired, RULES } from './draws.js';

const MODEL = { id: './checkpoint', pool: 'default' };

/** Stores each model's cells as a night of one schedule, and judges it. Gives the nights that alert, counted from 0. */
export async function alertingNights(
  folder: string,
  models: Model[],
): Promise<{ now: number[]; before: number[] }> {
  const store = await Store.openOrCreate(await mkdtemp(path.join(folder, 'nights-')));
  const catalog = catalogOf(store);
  const whole = async (items: unknown[]) => ({ list: await store.putBlob(items), from: 0, to: items.length });
  const specs = models[0].map(async ({ task: name, kind, sample, prompts, grid, frame }) => ({
    name,
    kind,
    noPerplexity: frame.noPerplexity,
    sample: await store.putBlob(sample),
    prompts: await store.putBlob(prompts),
    cells: grid.examples * grid.prompts,
  }));
  const spec = { name: 'bench', models: [MODEL], tasks: await Promise.all(specs) };
  const now = [];
  for (const [day, model] of models.entries()) {
    const time = new Date(Date.UTC(2027, 0, day + 1)).toISOString().replace('.000', '');
    const begun = nightOf(spec.name, { workflowId: time, firstExecutionRunId: time });
    const run = await catalog.create(begun.run, spec);
    const pin = {
      id: MODEL.id,
      revision: time,
      dtype: 'float32',
      parameters: 1,
      positions: 2048,
      device: 'cpu',
      scoringVersion: 2,
    } as const;
    await run.savePins([pin]);
    for (const [task, { grid }] of model.entries()) {
      const { prefix, examples, prompts, exampleOfRow } = await run.cells({ model: 0, task }, pin);
      const rows = range(examples.length).map((example) => exampleOfRow.indexOf(example));
      const rectangle = { examples: await whole(examples), prompts: await whole(prompts) };
      await writeShard(store, prefix, rectangle, gridPart(grid, rows, range(grid.prompts)), {});
    }
    const results = model.map((task) =>
      summariseTask({
        ...task,
        model: { ...pin, noPerplexity: task.model.noPerplexity },
        contentFree: undefined,
      }),
    );
    await run.write('shards', { keys: [] });
    await run.write('summary', summarise(runFacts(run, 0, []), results));
    const night = await judgeNight(catalog, { rules: RULES }, begun);
    await writeNight(store, night);
    if (needsAlert(night)) now.push(day);
  }
  const before = range(models.length).filter(
    (day) => day > 0 && alertedBefore(paired(models[day - 1], models[day])),
  );
  return { now, before };
}
