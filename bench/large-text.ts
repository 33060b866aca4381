import { createWriteStream } from 'node:fs';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { range } from '../lib/lists.js';
import type { Summary } from '../lib/summary/summary.js';
import { count } from '../lib/wording.js';
import { idleEngine, show, spellsweep, writeConfig, type Bench } from './setup.js';

const MEGABYTES = [10, 100];
/** Each document has about 4 kB. */
const WORDS = 600;
const VOCABULARY = 'harbour ferry storm passengers waited because the of and company closed noon'.split(' ');

/** The time and the memory of a validation file, with an engine that tokenizes but runs no model. */
export async function largeText(bench: Bench): Promise<void> {
  for (const megabytes of MEGABYTES) {
    const data = path.join(bench.folder, `valid-${megabytes}.jsonl`);
    await pipeline(documents(megabytes * 1e6), createWriteStream(data));
    const { file } = await writeConfig(bench, {
      tasks: [{ name: 'valid', kind: 'text', data: { file: data } }],
    });
    const planned = await spellsweep(['plan', file]);
    // Shards for a device that the planner doesn't know by name are sized as for a GPU.
    const env = { ...(await idleEngine(bench)), SPELLSWEEP_DEVICE: 'cpu:0' };
    const run = await spellsweep(['run', file, '--json'], env);
    const [{ examples }] = (JSON.parse(run.stdout) as Summary).results;
    const [plan, sweep] = [planned, run].map(
      (own) => `${own.seconds.toFixed(1)} s and ${count(own.megabytes)} MB`,
    );
    show(`${megabytes} MB of text, ${count(examples)} documents`, `plan ${plan}, run ${sweep}`);
  }
}

function* documents(bytes: number): Generator<string> {
  for (let row = 0; bytes > 0; row++) {
    const words = range(WORDS).map((at) => VOCABULARY[(row + at * at) % VOCABULARY.length]);
    const line = `${JSON.stringify({ text: `${row} ${words.join(' ')}` })}\n`;
    bytes -= line.length;
    yield line;
  }
}
