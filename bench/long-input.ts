import { madeUpTask } from './made-up.js';
import { ratedSweep, showShare } from './matrix-rate.js';
import type { Bench } from './setup.js';

const MODEL = { id: 'HuggingFaceTB/SmolLM2-135M', layers: 30, width: 576 };
const SIZE = { examples: 3, prompts: 100, words: 2000 };

export async function longInput(bench: Bench): Promise<void> {
  const sweep = await ratedSweep(bench, { models: [MODEL.id], tasks: [await madeUpTask(bench, SIZE)] });
  showShare('SmolLM2-135M, 2,000-token inputs', sweep);
  // An input's token sees half of the input on average, and every later token sees all of it.
  const pairs = (sweep.tokens - (SIZE.examples * SIZE.words) / 2) * SIZE.words;
  showShare('the same, counting attention', sweep, 4 * MODEL.layers * MODEL.width * pairs);
}
