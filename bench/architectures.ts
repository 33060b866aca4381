import { rm } from 'node:fs/promises';
import path from 'node:path';
import { Engine } from '../lib/backends/engine/engine.js';
import { enginePython } from '../lib/backends/engine/python.js';
import { packagePath } from '../lib/paths.js';
import type { Cells } from '../lib/scoring/cells.js';
import type { Grid } from '../lib/scoring/grid.js';
import { madeUpCells } from './made-up.js';
import { agreement, peerSubset, runPeer } from './peer.js';
import { log, output, show, timed, type Bench } from './setup.js';

const SIZE = { examples: 2, prompts: 64, words: 750 };
const PEER_CELLS = 2;
/** The names in bench/python/shapes.py. */
export const SHAPES = [
  'Gemma 3 1B',
  'gpt-oss-20b',
  'Qwen3.5-0.8B',
  'LFM2-350M',
  'Granite 4 H 350M',
  'Mamba 790M',
];

/** Times windowed, hybrid and recurrent models beside a Llama with as many active weights, and beside the peer. */
export async function architectures(bench: Bench, { shapes }: { shapes: string[] }): Promise<void> {
  const cells = madeUpCells(SIZE);
  for (const name of shapes) {
    const folder = path.join(bench.folder, 'shapes');
    await output(await enginePython(log), [packagePath('bench/python/shapes.py'), name, folder]);
    const [ownFolder, llamaFolder] = ['own', 'llama'].map((model) => path.join(folder, model));
    const engine = new Engine({ log });
    const own = await timeModel(engine, ownFolder, cells);
    const llama = await timeModel(engine, llamaFolder, cells);
    await engine.close();
    const subset = peerSubset(cells, own.grid, PEER_CELLS);
    const peer = (await runPeer(bench, { [name]: subset.cells }, ownFolder))[name];
    const scaled = (peer.seconds * SIZE.examples * SIZE.prompts) / PEER_CELLS;
    show(
      name,
      `${own.seconds.toFixed(1)} s by the path "${own.path}", ${(own.seconds / llama.seconds).toFixed(2)}× the ` +
        `${llama.seconds.toFixed(1)} s of a Llama, and ${(scaled / own.seconds).toFixed(0)}× as fast as the peer's ` +
        `${scaled.toFixed(0)} s. Values agree to ${agreement(name, subset, peer).toExponential(0)}. ` +
        `The probe past its window took ${own.probeSeconds.toFixed(1)} s`,
    );
    await rm(folder, { recursive: true });
  }
}

/** A worker probes a model once, so like loading that is timed apart. */
async function timeModel(
  engine: Engine,
  folder: string,
  cells: Cells,
): Promise<{ seconds: number; probeSeconds: number; path: string; grid: Grid }> {
  const model = await engine.load(
    await engine.pin({ id: folder, folder, pool: 'default', dtype: 'float32' }),
  );
  const probed = await timed(() => model.verdictPast(model.windows.at(-1) ?? 0));
  const { seconds, value } = await timed(() => engine.score(model.pin, cells));
  return { seconds, probeSeconds: probed.seconds, path: probed.value.path, grid: value.grid };
}
