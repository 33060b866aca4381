import { readFileSync } from 'node:fs';
import path from 'node:path';
import { crc32 } from 'node:zlib';
import { parse } from 'csv-parse/sync';
import { promptText } from '../../../lib/prompts/cell-prompt.js';
import { emptyGrid } from '../../../lib/scoring/grid.js';
import { cellsIn } from '../../../lib/store/shard-key.js';
import { writeShard } from '../../../lib/store/shards.js';
import { catalogOf } from '../../../runs/kinds.js';
import { finishPrediction } from '../../../runs/predict/finish.js';
import { planPieces } from '../../../runs/predict/pieces.js';
import { preparePredict } from '../../../runs/predict/prepare.js';
import { predictResultOf } from '../../../runs/predict/result.js';
import { nextStage } from '../../../runs/predict/stages.js';

export const PIN = {
  id: 'made/up',
  revision: 'r',
  dtype: 'float32',
  parameters: 1,
  positions: 2048,
  device: 'cuda',
};

/** Every prompt favours the first label far more than the one that the input starts with. */
function madeUpScore(input, prompt, word, label) {
  const noise = (crc32(`${word}${input}${prompt}`.slice(0, 300)) % 1009) / 1009;
  return -9 + 4 * Number(label === 0) + 1.5 * Number(input.startsWith(word)) + noise;
}

async function storeShard(store, context, { own, contentFreePrefix, examples, prompts }) {
  const read = async ({ list, from, to }) => (await store.getBlob(list)).slice(from, to);
  const [{ labels }, inputs, pool] = [
    await store.getBlob(context.frame),
    await read(examples),
    await read(prompts),
  ];
  const grid = emptyGrid(inputs.length, pool.length, labels.length);
  grid.contextTokens.fill(1);
  grid.labelLogprobs.set(
    inputs.flatMap(({ input }) =>
      pool.flatMap((prompt) =>
        labels.map((word, label) => madeUpScore(input, promptText(prompt), word, label)),
      ),
    ),
  );
  await writeShard(store, contentFreePrefix ?? own.prefix, { examples, prompts }, grid, {});
  return contentFreePrefix ? 0 : cellsIn({ examples, prompts });
}

/** Takes the steps of the workflow, with made-up scores for the cells that they ask for. */
export async function complete(run) {
  await run.savePins([PIN]);
  let computed = 0;
  for (let done = false; !done;) {
    const { assignments, isLast } = await nextStage(run);
    for (const { pieces } of assignments) {
      const { context, shards } = await planPieces(run, pieces, PIN);
      for (const shard of shards) computed += await storeShard(run.store, context, shard);
    }
    done = isLast && (await finishPrediction(run, { computed, failures: [], final: false })).damaged === 0;
  }
  return predictResultOf({
    ...(await run.summary()),
    report: run.reportLocation,
    ...(await run.kind.deliver(run)),
  });
}

/** Labels a file of a folder, which also has the store. */
export async function predictIn(folder, name, options) {
  const inFolder = (file) => file && path.join(folder, file);
  const paths = { store: inFolder('store'), train: inFolder(options.train), out: inFolder(options.out) };
  const { store, spec, records } = await preparePredict(inFolder(name), { ...options, ...paths }, catalogOf);
  const stored = await catalogOf(store).runFor(spec);
  await stored.write('files', records.files);
  const result = await complete(stored);
  return { ...result, stored, table: (): any[] => parse(readFileSync(result.out), { columns: true }) };
}
