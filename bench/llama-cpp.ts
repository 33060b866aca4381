import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { enginePython } from '../lib/backends/engine/python.js';
import { packagePath } from '../lib/paths.js';
import { installOnce } from '../lib/processes/cache.js';
import { runProgram } from '../lib/processes/programs.js';
import { buildEnvironment } from '../lib/processes/python.js';
import { log, output, type Bench } from './setup.js';

export const LLAMA_MODEL = 'HuggingFaceTB/SmolLM2-135M';
const BUILD = 9222;
/** Its defaults, and the one setting that was found to gain. Without MKL or FlashAttention it is slower. */
const SETTINGS = [[], ['--ubatch-size', '2048']];

export interface Question {
  context: string;
  options: string[];
  gold: number;
}

/** A folder with conda-forge's CPU build, and the model as a GGUF file in float32. */
function install(): Promise<string> {
  return installOnce(`peer-llama-cpp-${BUILD}`, log, async (empty) => {
    const [requirements, gguf] = [path.join(empty, 'requirements.txt'), path.join(empty, 'model.gguf')];
    const where = ['--prefix', path.join(empty, 'env'), '--override-channels', '-c', 'conda-forge'];
    await runProgram('micromamba', ['create', '-yq', ...where, `llama.cpp=${BUILD}=cpu*`]);
    const download = `import huggingface_hub as hub
for name in ("config.json", "tokenizer.json", "model.safetensors"):
    print(hub.hf_hub_download("${LLAMA_MODEL}", name))`;
    const files = path.dirname((await output(await enginePython(log), ['-c', download])).split('\n')[0]);
    await writeFile(requirements, 'gguf==0.19.0\n');
    const python = await buildEnvironment(path.join(empty, 'python'), requirements, log);
    await runProgram(python, [packagePath('test/reference/make_gguf.py'), files, gguf]);
  });
}

/** The file that `--multiple-choice` reads: a count, each question's offset, and then the questions. */
function questionFile(questions: Question[]): Buffer {
  const numbers = (...values: number[]): Buffer => Buffer.from(Uint32Array.from(values).buffer);
  const counted = (words: string): Buffer[] => [numbers(Buffer.byteLength(words)), Buffer.from(words)];
  const records = questions.map(({ context, options, gold }) =>
    Buffer.concat([
      ...counted(context),
      numbers(options.length),
      ...options.flatMap(counted),
      // A second list of options is empty.
      numbers(...options.map((_, at) => Number(at === gold)), 0),
    ]),
  );
  let end = 4 * (1 + records.length);
  const offsets = records.map(({ length }) => (end += length) - length);
  return Buffer.concat([numbers(records.length, ...offsets), ...records]);
}

export interface LlamaRun {
  /** By its own count, which leaves out its loading, tokenizing and softmax. */
  seconds: number;
  tokens: number;
  /** In percent. It ranks options by their mean per token. */
  accuracy: number;
  settings: string[];
}

/** The fastest run of `llama-perplexity --multiple-choice`. */
export async function runLlamaCpp(bench: Bench, questions: Question[]): Promise<LlamaRun> {
  const [folder, file] = [await install(), path.join(bench.folder, 'questions.bin')];
  await writeFile(file, questionFile(questions));
  const usual = ['--model', path.join(folder, 'model.gguf'), '--threads', String(availableParallelism())];
  const task = ['--multiple-choice', '--binary-file', file, '--parallel', '8', '--perf', '--verbosity', '4'];
  const runs: LlamaRun[] = [];
  for (const settings of SETTINGS) {
    const child = spawn(path.join(folder, 'env/bin/llama-perplexity'), [...usual, ...task, ...settings]);
    const [out, err] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
    const time = /prompt eval time = +([\d.]+) ms \/ +(\d+) tokens/.exec(out + err);
    const result = /Final result: ([\d.]+)/.exec(out + err);
    if (!time || !result) throw new Error(`llama-perplexity failed:\n${err.slice(-2000)}`);
    runs.push({
      seconds: Number(time[1]) / 1000,
      tokens: Number(time[2]),
      accuracy: Number(result[1]),
      settings,
    });
  }
  return runs.reduce((best, run) => (run.seconds < best.seconds ? run : best));
}
