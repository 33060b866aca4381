import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { mean } from 'simple-statistics';
import { Engine } from '../lib/backends/engine/engine.js';
import { PROBE_TEXT } from '../lib/backends/engine/loaded-model.js';
import { enginePython } from '../lib/backends/engine/python.js';
import { TokenTree } from '../lib/backends/tokens/token-tree.js';
import { packagePath } from '../lib/paths.js';
import { log, MODEL, output, show, type Bench } from './setup.js';

const MODELS = [
  'EleutherAI/pythia-70m',
  'EleutherAI/pythia-160m',
  'EleutherAI/pythia-410m',
  MODEL,
  'HuggingFaceTB/SmolLM2-135M',
];
const DTYPES = ['float32', 'float16', 'bfloat16'] as const;

/** For each dtype, what plain transformers gives for each token of each text but its first. */
export async function plainScores(
  bench: Bench,
  model: string,
  texts: number[][],
  dtypes: readonly string[],
): Promise<Record<string, number[][]>> {
  const file = path.join(bench.folder, 'texts.json');
  await writeFile(file, JSON.stringify(texts));
  const args = [packagePath('bench/python/plain.py'), model, file, ...dtypes];
  return JSON.parse(await output(await enginePython(log), args)) as Record<string, number[][]>;
}

export function meanError(values: ArrayLike<number>, exact: number[]): number {
  return mean(exact.map((value, at) => Math.abs(value - values[at])));
}

/** The mean error of a token's log-probability against float64, by the engine and by plain transformers. */
export async function precision(bench: Bench): Promise<void> {
  const engine = new Engine({ log });
  for (const id of MODELS) {
    let plain: Record<string, number[][]> | undefined;
    for (const dtype of DTYPES) {
      const model = await engine.load(await engine.pin({ id, dtype, pool: 'default' }));
      const [words] = await model.tokenize([PROBE_TEXT]);
      plain ??= await plainScores(bench, id, [[model.startToken, ...words]], ['float64', ...DTYPES]);
      const tree = new TokenTree();
      tree.extend(TokenTree.ROOT, [model.startToken, ...words]);
      tree.wantAll();
      const { logprobs } = await model.score(tree.flatten());
      const [own, usual] = [logprobs, plain[dtype][0]].map((values) =>
        meanError(values, plain?.float64[0] ?? []),
      );
      show(
        `${id}, ${dtype}`,
        `${own.toPrecision(2)} against ${usual.toPrecision(2)} for plain transformers, by the path ` +
          `"${(await model.verdictPast(0)).path}". The probe measured ${model.rounding?.toPrecision(2)}`,
      );
    }
  }
  await engine.close();
}
