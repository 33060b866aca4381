import { afterAll, beforeAll, onTestFinished, vi } from 'vitest';
import { Engine } from '../../lib/backends/engine/engine.js';
import { packagePath } from '../../lib/paths.js';
import { DEFAULT_TEMPLATE } from '../../lib/prompts/render.js';
import { startReference } from './reference.js';
import { testModel } from './tools.js';

/** One engine and one reference process for all tests of a file. */
export function sharedEngine(env = {}) {
  const messages: string[] = [];
  const keep = (text) => void messages.push(text);
  const engine = new Engine({ log: { info: keep, warn: keep }, env });
  let reference;
  beforeAll(async () => void (reference = await startReference()));
  afterAll(async () => {
    reference.stop();
    await engine.close();
  });
  const source = (name) => (name.includes('/') ? name : testModel(name));
  return {
    engine,
    messages,
    /** Loads a Hub model, or a test model by name. */
    async load(name, settings = {}) {
      const id = await source(name);
      return engine.load(
        await engine.pin({ id, folder: id === name ? undefined : id, pool: 'default', ...settings }),
      );
    },
    plain: async (name, texts) => reference.score(await source(name), texts),
  };
}

/** An engine for one test, whose process first runs the Python in `fault`. */
export function faultyEngine(fault, env = {}, options = {}) {
  const warnings: string[] = [];
  const log = { info: () => undefined, warn: (text) => void warnings.push(text) };
  const engine = new Engine({
    ...options,
    log,
    env: { ...env, ENGINE_FAULT: fault, PYTHONDONTWRITEBYTECODE: '1' },
  });
  vi.stubEnv('PYTHONPATH', packagePath('test/fixtures/engine-faults'));
  onTestFinished(async () => {
    vi.unstubAllEnvs();
    await engine.close();
  });
  return { engine, warnings };
}

export function classification(inputs, prompts, labels, frame = {}) {
  return {
    frame: {
      kind: 'classification' as const,
      template: DEFAULT_TEMPLATE,
      labels,
      maxInputTokens: 256,
      ...frame,
    },
    examples: inputs.map((input) => ({ input })),
    prompts,
  };
}

export function words(pairs, prompts, frame = {}) {
  return {
    frame: { kind: 'word' as const, maxInputTokens: 256, ...frame },
    examples: pairs.map(([input, target]) => ({ input, target })),
    prompts,
  };
}
