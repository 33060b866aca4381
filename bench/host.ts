import { madeUpTask } from './made-up.js';
import { idleEngine, show, type Bench } from './setup.js';
import { timedSweep } from './timed-sweep.js';

/** Everything but the model, with shards of a GPU's size: rendering, tokenizing, trees, the pipe, Arrow and Temporal. */
export async function hostPath(bench: Bench): Promise<void> {
  // Shards for a device that the planner doesn't know by name are sized as for a GPU.
  const env = { ...(await idleEngine(bench)), SPELLSWEEP_DEVICE: 'cpu:0' };
  const models = [{ id: 'distilbert/distilgpt2', dtype: 'float32' }];
  for (const name of ['ag_news', 'imdb', 'antonyms'].filter((task) => task in bench.tasks)) {
    const { tokens, scoringSeconds } = await timedSweep(
      bench,
      { models, tasks: [bench.tasks[name]], shard: { examples: 50 } },
      env,
    );
    show(`host path, ${name}`, `${(tokens / scoringSeconds).toFixed(0)} tree tokens/s`);
  }
  for (const [examples, prompts] of [
    [200, 100],
    [2000, 100],
    [200, 1000],
  ]) {
    const tasks = [await madeUpTask(bench, { examples, prompts, words: 50 })];
    const { scoringSeconds, seconds, megabytes } = await timedSweep(
      bench,
      { models, tasks, shard: { examples: 20 } },
      env,
    );
    const times = `${scoringSeconds.toFixed(1)} s scoring, ${seconds.toFixed(1)} s in all`;
    show(`host path, ${examples} examples × ${prompts} prompts`, `${times}, ${megabytes.toFixed(0)} MB`);
  }
}
