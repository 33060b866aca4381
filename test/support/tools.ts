import { readFileSync } from 'node:fs';
import path from 'node:path';
import { enginePython } from '../../lib/backends/engine/python.js';
import { buildEnvironment } from '../../lib/processes/python.js';
import { hashBytes } from '../../lib/hash.js';
import { packagePath } from '../../lib/paths.js';
import { installOnce } from '../../lib/processes/cache.js';
import { runProgram } from '../../lib/processes/programs.js';

export const log = { info: console.error, warn: console.error };

export const silentLog = { info: () => undefined, warn: () => undefined };

const versionOf = (file) => hashBytes(readFileSync(file)).slice(0, 12);

/** The Python that has the checkers and the reference libraries of test/requirements.txt. */
export async function toolsPython() {
  const requirements = packagePath('test/requirements.txt');
  const folder = await installOnce(`test-tools-${versionOf(requirements)}`, log, async (empty) => {
    await buildEnvironment(empty, requirements, log);
  });
  return path.join(folder, 'bin', 'python');
}

async function madeBy(scriptName, name, ...args) {
  const script = packagePath(`test/reference/make_${scriptName}.py`);
  const version = [versionOf(script), ...args.map((arg) => hashBytes(arg).slice(0, 12))].join('-');
  const folder = await installOnce(`test-${scriptName}-${version}`, log, async (empty) =>
    runProgram(await enginePython(log), [script, empty, ...args]),
  );
  return path.join(folder, name);
}

/** The folder of one of the small random models that test/reference/make_models.py makes. */
export const testModel = (name = 'tiny') => madeBy('models', name);

/** One of the unusual model folders that test/reference/make_folders.py makes. */
export const testFolder = (name) => madeBy('folders', name);

/** A model or an adapter as test/reference/make_checkpoints.py has trainers leave it. */
export const testCheckpoint = (name) => madeBy('checkpoints', name);

/** A model whose tokenizer has some quirk, from test/reference/make_tokenizers.py. */
export const testTokenizer = (name) => madeBy('tokenizers', name);

/** `t5`, `bart` or another model that test/reference/make_encoder_decoders.py makes. */
export const testEncoderDecoder = (name) => madeBy('encoder_decoders', name);

/** An adapter that test/reference/make_adapters.py makes, or their `base`. `NAME-merged` is its plain equal. */
export const testAdapter = (name) => madeBy('adapters', name);

/** A random LoRA for any Hub model or folder, and an ordinary model that must give the same scores. */
export async function adapterFor(base) {
  const adapter = await madeBy('adapters', 'lora', base);
  return { adapter, merged: `${adapter}-merged` };
}
/** The small random models of every causal type that test/reference/make_census.py makes. */
export const censusFolder = () => madeBy('census', '');
