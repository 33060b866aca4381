import { temporalProgram } from '../infra/programs.js';
import { Engine } from '../lib/backends/engine/engine.js';
import { enginePython } from '../lib/backends/engine/python.js';
import { holdsAdapter } from '../lib/backends/revision.js';
import { Servers } from '../lib/backends/server/servers.js';
import { isQuantised } from '../lib/backends/weight-files.js';
import { loadConfig, type Overrides } from '../lib/config/load.js';
import { modelName, type Config, type ModelConfig } from '../lib/config/types.js';
import { groupBy, isPresent } from '../lib/lists.js';
import type { LocalModel } from '../runs/expand/plan.js';
import { chooseGenerators } from '../runs/expand/prepare.js';
import { findFolders, withFolders, type Match } from '../runs/start/globs.js';
import { logOf, type JobOptions } from '../runs/start/options.js';
import { takeSnapshot } from '../runs/start/snapshot.js';
import { configuredTemporal } from './temporal/connection.js';

export interface Fetched {
  python: string;
  /** The Temporal CLI. Absent where a server is configured, since then no run starts one. */
  temporal?: string;
  /** Those whose data is now on this machine. */
  tasks: string[];
  /** A folder with nothing to fetch has no revision here, and need exist only on the workers. */
  models: { model: string; revision?: string }[];
}

/** Fills this machine's caches with all that a config's sweep would download. It touches no store. */
export async function fetchAhead(file: string, options: Overrides & JobOptions = {}): Promise<Fetched> {
  const log = logOf(options);
  const config = await withFolders(await loadConfig(file, options), options, hereOrAsWritten);
  const tasks = config.tasks.map(({ name }) => name);
  log.info(`Reading the data of ${tasks.join(', ')}.`);
  await takeSnapshot(config, { log, signal: options.signal });
  const temporal = configuredTemporal() ? undefined : await temporalProgram(log);
  const python = await enginePython(log);

  const engine = new Engine({ log, allowRemoteCode: options.allowRemoteCode });
  const servers = new Servers({ log, allowRemoteCode: options.allowRemoteCode });
  const close = (): Promise<unknown> => Promise.all([engine.close(), servers.close()]);
  options.signal?.addEventListener('abort', () => void close());
  const download = async (model: ModelConfig): Promise<string> => {
    log.info(`Fetching ${modelName(model)}.`);
    if (model.endpoint) return servers.download(model);
    // With a dtype, pinning loads no weights.
    const pin = await engine.pin({ ...model, dtype: 'float32' });
    await engine.download(pin);
    return pin.revision;
  };
  try {
    const models: Fetched['models'] = [];
    for (const model of [...config.models, ...generatorsOf(config)]) {
      // An adapter's base may be on the Hub, and a quantised model's kernels are.
      const needsKernels = options.allowRemoteCode && model.folder && (await isQuantised(model.folder));
      const isWhole = model.folder && !holdsAdapter(model.folder) && !needsKernels;
      models.push({ model: modelName(model), revision: isWhole ? undefined : await download(model) });
    }
    return { python, temporal, tasks, models };
  } finally {
    await close();
  }
}

/** The local models that grow the tasks' prompts. */
function generatorsOf({ tasks }: Config): ModelConfig[] {
  const all = tasks.flatMap(({ expand }) =>
    expand ? (Object.values(chooseGenerators(expand)) as (LocalModel | undefined)[]) : [],
  );
  const local = all.filter(isPresent).filter((model) => !('endpoint' in model));
  return groupBy(local, ({ id }) => id).map(([model]) => ({ ...model, pool: 'default' }));
}

/** A glob's folders need exist only on the workers, so one that matches nothing here is no error. */
async function hereOrAsWritten(glob: ModelConfig): Promise<Match[]> {
  const matches = await findFolders(glob);
  return matches.length > 0 ? matches : [{ model: glob, state: 'whole' }];
}
