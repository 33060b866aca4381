import { enginePython } from '../lib/engine/python.js';
import { packagePath } from '../lib/paths.js';
import { findRun } from '../lib/runs/catalog.js';
import { measuredTasks } from '../lib/runs/measure.js';
import { layOut } from '../lib/scoring/layout.js';
import { Store } from '../lib/store/store.js';
import { runPeer, type PeerCell } from './peer.js';
import { log, output, show, type Bench } from './setup.js';
import { timedSweep, type TimedSweep } from './timed-sweep.js';

const TOLERANCE = 1e-3;
/** Examples that spellsweep scores with the whole pool, and how many of those cells the peer is given. */
const SIZES: Record<string, { examples: number; peerCells: number }> = {
  ag_news: { examples: 6, peerCells: 18 },
  imdb: { examples: 6, peerCells: 6 },
  dbpedia: { examples: 2, peerCells: 4 },
  antonyms: { examples: 20, peerCells: 80 },
};

export async function matmulRate(): Promise<number> {
  return Number(await output(await enginePython(log), [packagePath('bench/python/matmul.py')]));
}

/** Two operations for each weight and token. Attention is not counted, so this understates the work. */
export function showShare(name: string, sweep: TimedSweep, rate: number): void {
  const operations = (2 * sweep.summary.results[0].parameters * sweep.tokens) / sweep.scoringSeconds;
  const waiting = 1 - sweep.engineSeconds / sweep.scoringSeconds;
  show(
    `${name}, scoring`,
    `${(sweep.tokens / sweep.scoringSeconds).toFixed(0)} tokens/s, ${((100 * operations) / rate).toFixed(0)}% of ` +
      `${(rate / 1e9).toFixed(0)} GFLOP/s; the engine waits ${(100 * waiting).toFixed(1)}% of the time`,
  );
}

/** Every example alike, with prompts from all over the pool, and the values that the peer must agree with. */
async function peerSubset(sweep: TimedSweep, size: number): Promise<{ cells: PeerCell[]; values: number[] }> {
  const [cells, values]: [PeerCell[], number[]] = [[], []];
  const run = await findRun(await Store.open(sweep.store));
  for await (const { frame, sample, prompts, grid } of measuredTasks(run, sweep.summary)) {
    for (let at = 0; at < size; at++) {
      const [example, prompt] = [at % grid.examples, Math.floor(((at + 0.5) * grid.prompts) / size)];
      const cell = example * grid.prompts + prompt;
      if (grid.inputTruncated[cell])
        throw new Error('An input was truncated. Give the benchmark shorter texts.');
      const { context, labelled } = layOut(frame, prompts[prompt].text, sample.rows[example]);
      cells.push({ context, labels: labelled.map((text) => text.slice(context.length)) });
      values.push(
        grid.contextLogprob[cell],
        ...grid.labelLogprobs.subarray(cell * grid.labels, (cell + 1) * grid.labels),
      );
    }
  }
  return { cells, values };
}

export async function againstPeer(bench: Bench): Promise<void> {
  const rate = await matmulRate();
  for (const [name, { examples, peerCells }] of Object.entries(SIZES).filter(
    ([task]) => task in bench.tasks,
  )) {
    const sweep = await timedSweep(bench, { examples, tasks: [bench.tasks[name]] });
    const { cells, values } = await peerSubset(sweep, peerCells);
    const peer = (await runPeer(bench, { [name]: cells }))[name];
    // A context's value is a sum over hundreds of tokens, so there the tolerance is for each 100 of its size.
    const errors = values.map(
      (value, at) => Math.abs(value - peer.values[at]) / Math.max(1, Math.abs(value) / 100),
    );
    const worst = Math.max(...errors);
    if (!(worst < TOLERANCE)) throw new Error(`${name}: the peer's values differ by ${worst}.`);
    const { total } = sweep.summary.cells;
    const scaled = (peer.seconds * total) / cells.length;
    show(
      `${name}, ${total / examples} prompts × ${examples} examples`,
      `${(scaled / sweep.scoringSeconds).toFixed(1)}× the peer. ${sweep.scoringSeconds.toFixed(1)} s and ` +
        `${(sweep.seconds - sweep.scoringSeconds).toFixed(1)} s of start-up and analysis, against ${scaled.toFixed(0)} s ` +
        `(${cells.length} cells in ${peer.seconds.toFixed(1)} s at batch size ${peer.batchSize}). Values agree to ${worst.toExponential(0)}`,
    );
    showShare(name, sweep, rate);
  }
}
