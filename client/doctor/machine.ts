import { createRequire } from 'node:module';
import which from 'which';
import { visibleGpus } from '../../lib/backends/devices.js';
import { gpuProblem } from '../../lib/backends/engine/gpus.js';
import { EngineProcess } from '../../lib/backends/engine/process.js';
import type { Environment } from '../../lib/backends/engine/protocol.js';
import { existingPython } from '../../lib/backends/engine/python.js';
import { systemPython } from '../../lib/processes/python.js';
import { ExplainedError, messageOf } from '../../lib/errors.js';
import { redact } from '../../lib/log.js';
import { packagePath } from '../../lib/paths.js';

const OLDEST = { python: '3.11', torch: '2.11', transformers: '5.17' } as const;

export interface Check {
  name: string;
  ok: boolean;
  /** What was found. Where the check fails, it ends with the fix. */
  detail: string;
}

/** `look` gives what it found, or throws an error that has the fix. */
export async function check(name: string, look: () => string | Promise<string>): Promise<Check> {
  try {
    return { name, ok: true, detail: redact(await look()) };
  } catch (error) {
    return { name, ok: false, detail: redact(messageOf(error)) };
  }
}

function isOlder(version: string, oldest: string): boolean {
  return version.localeCompare(oldest, 'en', { numeric: true }) < 0;
}

/** Node, Python and the GPU. */
export async function checkMachine(): Promise<Check[]> {
  let environment: Environment | undefined;
  const python = await check('Python', async () => {
    const program = await existingPython();
    if (!program) {
      const builder = (await which('uv', { nothrow: true })) ? 'uv' : await systemPython();
      return `Not built yet. The first run, or \`spellsweep fetch\`, builds it with ${builder}.`;
    }
    environment = await environmentOf(program);
    return describeVersions(program, environment);
  });
  return [await check('Node', describeNode), python, await check('GPU', () => describeGpus(environment))];
}

function describeNode(): string {
  const { engines } = createRequire(import.meta.url)('spellsweep/package.json') as {
    engines: { node: string };
  };
  const oldest = engines.node.replace('>=', '');
  if (!isOlder(process.versions.node, oldest)) return process.versions.node;
  throw new ExplainedError(`${process.versions.node} is too old. Install Node ${oldest} or later.`);
}

function pythonFix(program: string): string {
  const install = `\`${program} -m pip install -r ${packagePath('engine/requirements.txt')}\``;
  return process.env.SPELLSWEEP_PYTHON
    ? `Unset SPELLSWEEP_PYTHON to have an environment built, or run ${install}.`
    : "Delete that environment's folder: the next run builds it again.";
}

async function environmentOf(program: string): Promise<Environment> {
  const engine = new EngineProcess(program, { env: { PYTHONDONTWRITEBYTECODE: '1' } });
  try {
    return await engine.call('environment', {});
  } catch (error) {
    throw new ExplainedError(`${program} can't run the engine (${messageOf(error)}). ${pythonFix(program)}`);
  } finally {
    await engine.close();
  }
}

function describeVersions(program: string, environment: Environment): string {
  const parts = Object.keys(OLDEST) as (keyof typeof OLDEST)[];
  const old = parts.find((part) => isOlder(environment[part], OLDEST[part]));
  if (!old) return `${program}: ${parts.map((part) => `${part} ${environment[part]}`).join(', ')}`;
  throw new ExplainedError(
    `${program} has ${old} ${environment[old]}, and ${OLDEST[old]} is the oldest that works. ${pythonFix(program)}`,
  );
}

async function describeGpus(environment?: Environment): Promise<string> {
  if (process.env.SPELLSWEEP_DEVICE === 'cpu') return 'SPELLSWEEP_DEVICE chooses the CPU.';
  if (!environment) {
    const gpus = (await visibleGpus()).join(',');
    return `${gpus ? `GPU ${gpus}` : 'No NVIDIA GPU'} found. Only a working Python can tell more.`;
  }
  const problem = await gpuProblem(environment);
  if (problem) throw new ExplainedError(problem);
  return environment.device === 'cpu' ? 'None: models run on the CPU.' : environment.deviceNames.join(', ');
}
