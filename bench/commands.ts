import { median } from 'simple-statistics';
import { show, spellsweep, type Bench } from './setup.js';
import { timedSweep } from './timed-sweep.js';

export async function quickCommands(bench: Bench): Promise<void> {
  const { file, store } = await timedSweep(bench, { examples: 2, tasks: ['antonyms'] });
  const commands = {
    'a rerun with nothing to compute': ['run', file],
    status: ['status', '--store', store],
    '--help': ['--help'],
  };
  for (const [name, args] of Object.entries(commands)) {
    const times = [];
    for (let repeat = 0; repeat < 3; repeat++) times.push((await spellsweep(args)).seconds);
    show(name, `${median(times).toFixed(2)} s`);
  }
}
