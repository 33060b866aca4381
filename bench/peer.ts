import { readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { hashBytes } from '../lib/hash.js';
import { packagePath } from '../lib/paths.js';
import { installOnce } from '../lib/processes/cache.js';
import { buildEnvironment } from '../lib/processes/python.js';
import { render } from '../lib/prompts/render.js';
import type { Cells } from '../lib/scoring/cells.js';
import type { Grid } from '../lib/scoring/grid.js';
import { layOut } from '../lib/scoring/layout.js';
import { log, MODEL, output, type Bench } from './setup.js';

/** A label comes with its separator. Without labels, the peer gives only the perplexity. */
export interface PeerCell {
  context: string;
  labels: string[];
}

export interface PeerRun {
  seconds: number;
  batchSize: number;
  /** For each cell, the context's log-probability and then each label's. */
  values: number[];
}

const TOLERANCE = 1e-3;

/** Some of the cells of a grid, as the peer takes them, and the values that it must agree with. */
export interface PeerSubset {
  cells: PeerCell[];
  values: number[];
}

/** Every example alike, with prompts from all over the pool. */
export function peerSubset({ frame, examples, prompts }: Cells, grid: Grid, size: number): PeerSubset {
  const subset: PeerSubset = { cells: [], values: [] };
  for (let at = 0; at < size; at++) {
    const [example, prompt] = [at % grid.examples, Math.floor(((at + 0.5) * grid.prompts) / size)];
    const cell = example * grid.prompts + prompt;
    if (grid.inputTruncated[cell])
      throw new Error('An input was truncated. Give the benchmark shorter texts.');
    const { context, labelled } = layOut(render(frame, prompts[prompt], examples[example]), frame.separator);
    subset.cells.push({ context, labels: labelled.map((text) => text.slice(context.length)) });
    subset.values.push(
      grid.contextLogprob[cell],
      ...grid.labelLogprobs.subarray(cell * grid.labels, cell * grid.labels + labelled.length),
    );
  }
  return subset;
}

/** The largest difference from the peer's values. It throws where that is more than rounding. */
export function agreement(name: string, { values }: PeerSubset, peer: PeerRun): number {
  // A context's value is a sum over hundreds of tokens, so there the tolerance is for each 100 of its size.
  const errors = values.map(
    (value, at) => Math.abs(value - peer.values[at]) / Math.max(1, Math.abs(value) / 100),
  );
  const worst = Math.max(...errors);
  if (!(worst < TOLERANCE)) throw new Error(`${name}: the peer's values differ by ${worst}.`);
  return worst;
}

/** Scores cells with lm-evaluation-harness. */
export async function runPeer(
  bench: Bench,
  work: Record<string, PeerCell[]>,
  model = MODEL,
): Promise<Record<string, PeerRun>> {
  const file = path.join(bench.folder, 'peer.json');
  await writeFile(file, JSON.stringify(work));
  const printed = await output(await peerPython(), [packagePath('bench/python/peer.py'), model, file]);
  return JSON.parse(printed) as Record<string, PeerRun>;
}

/** The harness has an environment of its own, which PEER_PYTHON may name. */
export async function peerPython(): Promise<string> {
  if (process.env.PEER_PYTHON) return process.env.PEER_PYTHON;
  const requirements = packagePath('bench/python/requirements.txt');
  const name = `peer-${hashBytes(await readFile(requirements)).slice(0, 12)}`;
  const folder = await installOnce(
    name,
    log,
    async (empty) => void (await buildEnvironment(empty, requirements, log)),
  );
  return path.join(folder, 'bin', 'python');
}
