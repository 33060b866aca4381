import { cellPrompt } from '../lib/prompts/cell-prompt.js';
import { Store } from '../lib/store/store.js';
import { catalogOf } from '../runs/kinds.js';
import { measuredTasks } from '../runs/results/measure.js';
import { ratedSweep, showShare } from './matrix-rate.js';
import { agreement, peerSubset, runPeer, type PeerSubset } from './peer.js';
import { show, type Bench } from './setup.js';
import type { TimedSweep } from './timed-sweep.js';

/** Examples that spellsweep scores with the whole pool, and how many of those cells the peer is given. */
const SIZES: { task: string; shots?: number; examples: number; peerCells: number }[] = [
  { task: 'ag_news', examples: 12, peerCells: 48 },
  { task: 'imdb', examples: 12, peerCells: 12 },
  { task: 'dbpedia', examples: 8, peerCells: 16 },
  { task: 'antonyms', examples: 40, peerCells: 240 },
  { task: 'arc_easy', examples: 24, peerCells: 96 },
  { task: 'arc_easy', shots: 5, examples: 24, peerCells: 24 },
];
/** Long enough that no question of a demonstration is cut, which the peer wouldn't do. */
const FEW_SHOT_INPUT_TOKENS = 200;

export async function subsetOf(sweep: TimedSweep, size: number): Promise<PeerSubset> {
  const run = await catalogOf(await Store.open(sweep.store)).open();
  for await (const { frame, sample, prompts, grid } of measuredTasks(run, sweep.summary))
    return peerSubset({ frame, examples: sample.rows, prompts: prompts.map(cellPrompt) }, grid, size);
  throw new Error('The sweep has no result.');
}

export async function againstPeer(bench: Bench): Promise<void> {
  for (const { task, shots, examples, peerCells } of SIZES.filter(({ task }) => task in bench.tasks)) {
    const name = shots ? `${task}, ${shots}-shot` : task;
    const settings = shots && { shots, maxInputTokens: FEW_SHOT_INPUT_TOKENS };
    const sweep = await ratedSweep(bench, { examples, tasks: [{ ...bench.tasks[task], ...settings }] });
    const subset = await subsetOf(sweep, peerCells);
    const { cells } = subset;
    const peer = (await runPeer(bench, { [name]: cells }))[name];
    const worst = agreement(name, subset, peer);
    const { total } = sweep.summary.cells;
    const scaled = (peer.seconds * total) / cells.length;
    show(
      `${name}, ${total / examples} prompts × ${examples} examples`,
      `${(scaled / sweep.scoringSeconds).toFixed(1)}× the peer. ${sweep.scoringSeconds.toFixed(1)} s and ` +
        `${(sweep.seconds - sweep.scoringSeconds).toFixed(1)} s of start-up and analysis, against ${scaled.toFixed(0)} s ` +
        `(${cells.length} cells in ${peer.seconds.toFixed(1)} s at batch size ${peer.batchSize}). Values agree to ${worst.toExponential(0)}`,
    );
    showShare(`${name}, scoring`, sweep);
  }
}
