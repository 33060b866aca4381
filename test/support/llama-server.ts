import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import getPort from 'get-port';
import which from 'which';
import { enginePython } from '../../lib/backends/engine/python.js';
import { buildEnvironment } from '../../lib/processes/python.js';
import { hashBytes } from '../../lib/hash.js';
import { packagePath } from '../../lib/paths.js';
import { installOnce } from '../../lib/processes/cache.js';
import { runProgram, startProgram } from '../../lib/processes/programs.js';
import { until } from './cli.js';
import { log } from './tools.js';

const VERSION = '0.3.16';
export const SERVED_MODEL = 'HuggingFaceTB/SmolLM2-135M';

/** The folder of llama-cpp-python's programs: conda-forge's CPU build, or else one that pip compiles. */
async function programs() {
  const folder = await installOnce(`llama-cpp-python-${VERSION}`, log, async (empty) => {
    const env = path.join(empty, 'env');
    if (await which('micromamba', { nothrow: true })) {
      const where = ['--root-prefix', path.join(empty, 'root'), '--prefix', env];
      const packages = [`llama-cpp-python=${VERSION}`, 'llama.cpp=*=cpu*', 'pip'];
      await runProgram('micromamba', [
        'create',
        '-yq',
        ...where,
        '--override-channels',
        '-c',
        'conda-forge',
        ...packages,
      ]);
      await runProgram(path.join(env, 'bin', 'python'), [
        '-m',
        'pip',
        'install',
        '--no-input',
        'gguf==0.19.0',
      ]);
    } else {
      const requirements = path.join(empty, 'requirements.txt');
      writeFileSync(requirements, `llama-cpp-python[server]==${VERSION}\ngguf==0.19.0\n`);
      await buildEnvironment(env, requirements, log);
    }
  });
  return path.join(folder, 'env', 'bin');
}

/** A SmolLM2 model from the Hub as a GGUF file, which is named after it. */
async function ggufOf(model) {
  const script = packagePath('test/reference/make_gguf.py');
  const [name, bin] = [path.basename(model), await programs()];
  const version = hashBytes(readFileSync(script)).slice(0, 12);
  const folder = await installOnce(`test-gguf-${name}-${version}`, log, async (empty) => {
    const download = `import huggingface_hub as hub
for name in ("config.json", "tokenizer.json", "model.safetensors"):
    print(hub.hf_hub_download("${model}", name))`;
    let files = '';
    const onLine = (line) => void (existsSync(line) && (files = path.dirname(line)));
    await runProgram(await enginePython(log), ['-c', download], { onLine });
    await runProgram(path.join(bin, 'python'), [script, files, path.join(empty, `${name}.gguf`)]);
  });
  return path.join(folder, `${name}.gguf`);
}

/**
 * Starts llama-cpp-python's server on loopback, with a SmolLM2 model. It echoes about 20 tokens a second, and
 * computes each label's text whole, so give it few and short texts.
 */
export async function startLlamaServer({ model = SERVED_MODEL, args = [] as string[] } = {}) {
  const [python, file] = [path.join(await programs(), 'python'), await ggufOf(model)];
  const port = await getPort({ host: '127.0.0.1' });
  const endpoint = `http://127.0.0.1:${port}/v1`;
  const settings = {
    host: '127.0.0.1',
    port,
    model: file,
    n_ctx: 256,
    n_threads: 1,
    n_threads_batch: 1,
    verbose: false,
  };
  const flags = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]);
  // The server lets these two variables overrule its flags.
  const env = { HOST: '127.0.0.1', PORT: String(port) };
  const server = startProgram(python, ['-m', 'llama_cpp.server', ...flags, ...args], { env });
  let ended = false;
  void server.ended.then(() => (ended = true));
  await until(
    'llama-cpp-python answers',
    () => ended || fetch(`${endpoint}/models`).then(Boolean, () => false),
  );
  if (ended) throw new Error(`llama-cpp-python's server ended:\n${server.output()}`);
  return { endpoint, model, stop: () => server.stop() };
}
