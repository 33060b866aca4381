import { matmulRate, showShare } from './against-peer.js';
import { madeUpTask } from './made-up.js';
import type { Bench } from './setup.js';
import { timedSweep } from './timed-sweep.js';

export async function longInput(bench: Bench): Promise<void> {
  const tasks = [await madeUpTask(bench, { examples: 2, prompts: 100, words: 2000 })];
  const sweep = await timedSweep(bench, { models: ['HuggingFaceTB/SmolLM2-135M'], tasks });
  showShare('SmolLM2-135M, 2,000-token inputs', sweep, await matmulRate());
}
