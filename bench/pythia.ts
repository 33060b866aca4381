import path from 'node:path';
import { sum } from 'simple-statistics';
import { Engine } from '../lib/backends/engine/engine.js';
import { enginePython } from '../lib/backends/engine/python.js';
import { packagePath } from '../lib/paths.js';
import { subsetOf } from './against-peer.js';
import { runPeer, type PeerSubset } from './peer.js';
import { meanError, plainScores } from './precision.js';
import { log, output, show, type Bench } from './setup.js';
import { timedSweep, type TimedSweep } from './timed-sweep.js';

const MODELS = ['EleutherAI/pythia-70m', 'EleutherAI/pythia-160m'];
const EXAMPLES = 20;
const PEER_CELLS = 20;

/** Pythia on AG News: beside the peer, a plain computation, and a Llama with as many weights. */
export async function pythia(bench: Bench): Promise<void> {
  if (!bench.tasks.ag_news) return show('pythia', 'not measured: it needs --data ag_news=FILE');
  const sweepOf = (model: string): Promise<TimedSweep> =>
    timedSweep(bench, { models: [model], examples: EXAMPLES, tasks: [bench.tasks.ag_news] });
  let seconds = NaN;
  for (const model of MODELS) {
    const sweep = await sweepOf(model);
    const subset = await subsetOf(sweep, PEER_CELLS);
    const { peer } = await runPeer(bench, { peer: subset.cells }, model);
    const scaled = (peer.seconds * sweep.summary.cells.total) / PEER_CELLS;
    const [own, peers, plain] = await errorsOf(bench, model, subset, peer.values);
    seconds = sweep.scoringSeconds;
    show(
      `${model}, ${sweep.summary.cells.total / EXAMPLES} prompts × ${EXAMPLES} examples`,
      `${(scaled / seconds).toFixed(1)}× the peer. ${seconds.toFixed(1)} s for ${sweep.tokens} tokens, against ` +
        `${scaled.toFixed(0)} s. A value's mean error against float64 is ${own.toPrecision(2)}, where the peer has ` +
        `${peers.toPrecision(2)} and plain float32 ${plain.toPrecision(2)}`,
    );
    if (!(own < 2 * plain)) throw new Error(`${model}: the values differ by more than its own rounding.`);
  }
  const folder = path.join(bench.folder, 'shapes');
  await output(await enginePython(log), [packagePath('bench/python/shapes.py'), MODELS[1], folder]);
  const llama = (await sweepOf(path.join(folder, 'llama'))).scoringSeconds;
  show(
    MODELS[1],
    `${(seconds / llama).toFixed(2)}× the ${llama.toFixed(1)} s of a Llama with as many weights`,
  );
}

/** The mean errors against float64 of our values, of the peer's, and of plain float32. */
async function errorsOf(bench: Bench, id: string, subset: PeerSubset, peer: number[]): Promise<number[]> {
  const engine = new Engine({ log });
  const model = await engine.load(await engine.pin({ id, pool: 'default' }));
  const texts = subset.cells.flatMap(({ context, labels }) =>
    ['', ...labels].map((label) => context + label),
  );
  const tokens = (await model.tokenize(texts)).map((own) => [model.startToken, ...own]);
  await engine.close();
  const plain = await plainScores(bench, id, tokens, ['float64', 'float32']);
  const [exact, usual] = [plain.float64, plain.float32].map((scores) => {
    const left = [...scores];
    return subset.cells.flatMap(({ labels }) => {
      const [context, ...labelled] = left.splice(0, 1 + labels.length);
      return [sum(context), ...labelled.map((text) => sum(text.slice(context.length)))];
    });
  });
  return [subset.values, peer, usual].map((values) => meanError(values, exact));
}
