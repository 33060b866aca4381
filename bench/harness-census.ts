import { Bridge, HarnessError } from '../lib/harness/bridge.js';
import { refusalOf } from '../lib/harness/definitions.js';
import type { Definition } from '../lib/harness/protocol.js';
import { groupBy } from '../lib/lists.js';
import { count } from '../lib/wording.js';
import { log, show } from './setup.js';

const NAMED = 6;

/** Loads the definition of each of the harness's tasks, with its Python but without its data, and counts the verdicts. */
export async function harnessCensus(): Promise<void> {
  const bridge = await Bridge.start(log);
  const verdicts: { name: string; verdict: string }[] = [];
  try {
    for (const { name } of bridge.entries.filter(({ kind }) => kind.endsWith('TASK'))) {
      const [definition] = await bridge.ask('describe', { name });
      verdicts.push({ name, verdict: refusalOf(definition) ?? (await verdictOnCode(bridge, definition)) });
    }
  } finally {
    await bridge.close();
  }
  for (const alike of groupBy(verdicts, ({ verdict }) => verdict)) {
    const names = alike.slice(0, NAMED).map(({ name }) => name);
    show(alike[0].verdict, `${count(alike.length)}, such as ${names.join(', ')}`);
  }
}

async function verdictOnCode(bridge: Bridge, { task, traits }: Definition): Promise<string> {
  try {
    await bridge.ask('describe', { name: task, with_code: true });
    return traits.includes('process_results')
      ? 'accepted if its Python only counts words and bytes'
      : 'accepted';
  } catch (error) {
    if (error instanceof HarnessError) return `its Python doesn't load (${error.message.slice(0, 80)})`;
    throw error;
  }
}
