import { languageName } from '../../lib/config/languages.js';
import { loadConfig, type ConfigSource, type Overrides } from '../../lib/config/load.js';
import { DEFAULT_TEMPLATE } from '../../lib/config/templates.js';
import type { Config, Label, TaskConfig } from '../../lib/config/types.js';
import { loadSamples } from '../../lib/datasets/load-samples.js';
import type { Sample } from '../../lib/datasets/sample.js';
import type { Warn } from '../../lib/datasets/warnings.js';
import { InputError } from '../../lib/errors.js';
import { hashValue } from '../../lib/hash.js';
import { fitPrompts } from '../../lib/prompts/cell-prompt.js';
import type { OpenStore } from '../../lib/store/leases.js';
import { Store } from '../../lib/store/store.js';
import type { Records } from '../catalog/run.js';
import { distinctExamples, type Blobs } from '../spec/cells.js';
import { resultsOf, type Spec, type TaskSpec } from '../spec/spec.js';
import { withFolders, type FolderFinder } from './globs.js';
import { warnerOf, type JobOptions } from './options.js';

/** One task's cells are read into memory together. */
const MOST_CELLS_A_TASK = 50_000_000;

/** A spec with the blobs that it names, not yet stored. */
export interface Snapshot {
  spec: Spec;
  blobs: Map<string, object>;
}

/** Reads a snapshot's blobs as if they were stored. */
export function blobsOf({ blobs }: Snapshot): Blobs {
  return { getBlob: <T>(hash: string) => Promise.resolve(blobs.get(hash) as T) };
}

/** Reads and samples every task's data, so that bad data is refused before anything starts. */
export async function takeSnapshot(config: Config, warn?: Warn, load = loadSamples): Promise<Snapshot> {
  const blobs = new Map<string, object>();
  const keep = (value: object): string => {
    const hash = hashValue(value);
    blobs.set(hash, value);
    return hash;
  };
  const tasks: TaskSpec[] = [];
  for (const task of config.tasks) {
    for (const drawn of await load(task, warn)) {
      const { language, seed, sample } = drawn;
      const prompts = fitPrompts(task, drawn);
      const cells = distinctExamples(sample).examples.length * prompts.length;
      if (cells > MOST_CELLS_A_TASK) {
        throw new InputError(
          `The task ${task.name} has ${cells} cells, and the limit is ${MOST_CELLS_A_TASK}. Lower its examples.`,
        );
      }
      tasks.push({
        name: task.name,
        builtIn: task.builtIn,
        kind: task.kind,
        language: language === undefined ? undefined : { code: language, name: languageName(language) },
        seed: Array.isArray(task.seed) ? seed : undefined,
        sampleSeed: seed,
        template: task.template ?? (isPlain(task, sample) ? DEFAULT_TEMPLATE : undefined),
        separator: task.separator,
        maxInputTokens: task.maxInputTokens,
        chat: task.chat,
        system: task.system,
        written: writtenLabels(task, drawn.labels),
        sample: keep(sample),
        prompts: keep(prompts),
        cells,
      });
    }
  }
  const { name, models, shard, familySize, fresh } = config;
  const spec = { name, models, tasks, shard, familySize, fresh };
  if (resultsOf(spec).length === 0) {
    throw new InputError("There is nothing to score: no model's languages include any of the task's.");
  }
  return { spec, blobs };
}

function writtenLabels(task: TaskConfig, labels: Label[]): TaskSpec['written'] {
  const { label } = task.data;
  const firstClass = task.labels || task.kind === 'choice' ? task.data.firstClass : undefined;
  const values = labels.some(({ value, word }) => value !== word)
    ? labels.map(({ value }) => value)
    : undefined;
  return (values ?? label ?? firstClass) === undefined ? undefined : { values, label, firstClass };
}

/** Whether the task classifies one text, and so has the paper's template unless it gives another. */
function isPlain({ kind }: TaskConfig, { rows: [first] }: Sample): boolean {
  return kind === 'classification' && !first.fields;
}

/** A run that is ready to start: its store has all that the spec names. */
export interface Prepared {
  store: Store;
  spec: Spec;
  /** Records to write before the run starts. */
  records?: Pick<Records, 'files'>;
}

export async function prepareSweep(
  file: ConfigSource,
  options: Overrides & JobOptions,
  find?: FolderFinder,
  open?: OpenStore,
): Promise<Prepared> {
  return freeze(await withFolders(await loadConfig(file, options), options, find), warnerOf(options), open);
}

/** Puts a config's samples and prompts into its store, which is created only once they prove sound. */
export async function freeze(
  config: Config,
  warn?: Warn,
  open: OpenStore = (location) => Store.openOrCreate(location),
): Promise<Prepared> {
  const { spec, blobs } = await takeSnapshot(config, warn);
  const store = await open(config.store);
  await Promise.all([...blobs.values()].map((value) => store.putBlob(value)));
  return { store, spec };
}
